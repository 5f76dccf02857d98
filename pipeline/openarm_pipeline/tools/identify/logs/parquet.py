"""The two data set formats that keep their numbers in Parquet: LeRobot's and openarm_dataset."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Array
from openarm_pipeline.description.text import read_text
from openarm_pipeline.tools.identify.logs.log import Episode, Log, Quantity, Series, optional_module

# What a feature's entries hold where their names do not end in `.pos` or `.torque`.
_FEATURES: dict[str, Quantity] = {
    "observation.state": "pos",
    "observation.effort": "torque",
    "observation.torque": "torque",
    "action": "target",
}
_OTHER_SUFFIXES = ("vel", "velocity", "current", "temperature")
_TICKS = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}


def _numbers(column: Any, arrow: Any) -> Array:
    """(rows,), or (rows, entries) for a column of lists. Times are in seconds, and missing values NaN."""
    column = column.combine_chunks()
    if arrow.types.is_timestamp(column.type):
        return np.asarray(column.cast(arrow.int64()).to_numpy(zero_copy_only=False) / _TICKS[column.type.unit])
    if not arrow.types.is_nested(column.type):
        return np.asarray(column.to_numpy(zero_copy_only=False))
    lengths = column.value_lengths().fill_null(0).to_numpy()
    flat, width = column.flatten().to_numpy(zero_copy_only=False), lengths.max(initial=0)
    if (lengths == width).all():
        return np.asarray(flat.reshape(len(column), width))
    table = np.full((len(column), width), np.nan)
    table[lengths == width] = flat[np.repeat(lengths == width, lengths)].reshape(-1, width)
    return table


def _read(path: Path, wanted: list[str]) -> dict[str, Array]:
    """Those of the `wanted` columns that the file has. `timestamp` is always wanted."""
    arrow, parquet = optional_module("pyarrow", path), optional_module("pyarrow.parquet", path)
    try:
        with parquet.ParquetFile(path) as file:
            names = file.schema_arrow.names
            if "timestamp" not in names:
                raise InputError("has no column `timestamp`", file=path)
            found = {}
            for name in (name for name in ("timestamp", *wanted) if name in names):
                # In batches, since Arrow needs several times a column's size to decode it.
                parts = [_numbers(arrow.chunked_array([b[0]]), arrow) for b in file.iter_batches(columns=[name])]
                found[name] = np.concatenate(parts) if parts else np.zeros(0)
            return found
    except (OSError, ValueError, arrow.ArrowException) as error:
        raise InputError(f"cannot be read as Parquet: {error}", file=path) from None


def _entry_names(feature: Any) -> list[str]:
    """Older data sets put the names under one key, such as `motors`."""
    names = feature.get("names") or []
    return [str(name) for name in (next(iter(names.values())) if isinstance(names, dict) else names)]


def _key(name: str, feature: str) -> tuple[str, Quantity] | None:
    joint, _, suffix = name.rpartition(".")
    if suffix in ("torque", "effort") and joint:
        return None if feature == "action" else (joint, "torque")
    if suffix in _OTHER_SUFFIXES and joint:
        return None
    return joint if suffix == "pos" and joint else name, _FEATURES[feature]


def _lerobot_episodes(file: Path, names: dict[str, list[str]]) -> Iterator[Episode]:
    table = _read(file, ["episode_index", *names])
    time = table["timestamp"].astype(float).ravel()
    index = table.get("episode_index", np.zeros(len(time))).ravel()
    for number in np.unique(index):
        rows = np.flatnonzero(index == number)
        episode, times = {}, time[rows]
        for feature in (feature for feature in names if feature in table):
            values = table[feature].reshape(len(time), -1)
            if values.shape[1] != len(names[feature]):
                cause = f"has {values.shape[1]} entries, and meta/info.json names {len(names[feature])}"
                raise InputError(cause, file=file, key=feature)
            for column, name in enumerate(names[feature]):
                if key := _key(name, feature):
                    episode[key] = Series.tidied(times, values[rows, column])
        yield episode


def read_lerobot(folder: Path) -> Log:
    """Versions 2 and 3. Angles are in degrees, as LeRobot's drivers record them."""
    info = folder / "meta" / "info.json"
    try:
        features = json.loads(read_text(info))["features"]
        names = {name: _entry_names(features[name]) for name in _FEATURES if name in features}
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"is not the index of a LeRobot data set ({error!r})", file=info) from None
    if not names.get("observation.state"):
        raise InputError("does not name the entries of `observation.state`", file=info)
    files = sorted(folder.glob("data/**/*.parquet"))
    if not files:
        raise InputError("has no data/**/*.parquet", file=folder)
    named = {feature: entries for feature, entries in names.items() if entries}
    episodes = tuple(episode for file in files for episode in _lerobot_episodes(file, named))
    return Log(folder, episodes, "record again with `use_velocity_and_torque=True` in the robot's configuration", "deg")


def _arm_series(file: Path, side: str, quantities: dict[str, Quantity]) -> Episode:
    table = _read(file, list(quantities))
    stamps = table.pop("timestamp")
    time = stamps / 1e9 if stamps.dtype.kind in "iu" else stamps.astype(float)
    found: dict[tuple[str, Quantity], Series] = {}
    for column, values in table.items():
        if values.ndim == 2:
            names = [*(f"{side}_joint{number}" for number in range(1, values.shape[1])), f"{side}_gripper"]
            found |= {(n, quantities[column]): Series.tidied(time, v) for n, v in zip(names, values.T, strict=False)}
    return found


def read_openarm_dataset(folder: Path) -> Log:
    """A data set or one of its episodes. Each arm's lists hold its joints and then its gripper."""
    positions = ("qpos", "value", "positions")  # by version, the newest first
    columns: dict[str, dict[str, Quantity]] = {
        "obs": {**dict.fromkeys(positions, "pos"), "qtorque": "torque"},
        "action": dict.fromkeys(positions, "target"),
    }
    episodes = []
    for root in [folder] if (folder / "obs").is_dir() else sorted(folder.glob("episodes/*/")):
        episode: dict[tuple[str, Quantity], Series] = {}
        for part, quantities in columns.items():
            for file in [*root.glob(f"{part}/**/qpos.parquet"), *root.glob(f"{part}/**/state.parquet")]:
                episode |= _arm_series(file, file.parent.name.removesuffix("_arm"), quantities)
        episodes.append(episode)
    return Log(folder, tuple(episodes), "record again with openarm_dataset 0.3 or later, which stores `qtorque`")
