"""Tell a log's format, and read it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.tools.identify.logs.arrays import read_arrays
from openarm_pipeline.tools.identify.logs.csv_file import read_csv
from openarm_pipeline.tools.identify.logs.log import Log
from openarm_pipeline.tools.identify.logs.parquet import read_lerobot, read_openarm_dataset
from openarm_pipeline.tools.identify.logs.rosbag import read_bag

_FORMATS = "a log is the folder of a LeRobot data set, an openarm_dataset or a ROS 2 bag, or a CSV or NPZ file"


def is_bag(path: Path) -> bool:
    return (path / "metadata.yaml").is_file() or path.suffix.lower() in (".mcap", ".db3", ".bag")


def _read(path: Path, topics: Sequence[str]) -> Log:
    if not path.exists():
        raise InputError("no such file or folder", file=path)
    if (path / "meta" / "info.json").is_file():
        return read_lerobot(path)
    if (path / "episodes").is_dir() or (path / "obs").is_dir():
        return read_openarm_dataset(path)
    if is_bag(path):
        return read_bag(path, topics)
    suffix = path.suffix.lower()
    if path.is_dir() or suffix in (".parquet", ".xlsx", ".zip", ".gz"):
        raise InputError(_FORMATS, file=path)
    return read_arrays(path) if suffix == ".npz" else read_csv(path)


def read_log(path: Path, topics: Sequence[str] = ()) -> Log:
    """Raises `InputError` unless the log has positions and torques. `topics` chooses among those of a bag."""
    log = _read(path, topics)
    if not log.names("pos"):
        raise InputError("has no joint positions", file=path)
    torques = (series for each in log.episodes for (_, quantity), series in each.items() if quantity == "torque")
    if not any(np.any(series.values) for series in torques):
        raise InputError(f"has positions but no torques; {log.torque_hint}", file=path)
    return log
