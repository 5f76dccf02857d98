"""ROS bags, through rosbags, which needs no ROS."""

import struct
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.tools.identify.logs.log import Log, Quantity, Series, optional_module

_JOINT_STATE = "sensor_msgs/msg/JointState"
_CONTROLLER_STATE = "control_msgs/msg/JointTrajectoryControllerState"
_COMMAND_WORDS = ("command", "cmd", "target")
_HINT = "give each joint an `effort` state interface in ros2_control, so that the JointState's `effort` is filled"


@dataclass
class _Rows:
    """The messages of one topic that name the same joints."""

    time: "array[float]" = field(default_factory=lambda: array("d"))
    position: bytearray = field(default_factory=bytearray)
    effort: bytearray = field(default_factory=bytearray)


@dataclass(frozen=True)
class _Message:
    stamp: float
    names: tuple[str, ...]
    position: bytes
    effort: bytes


class _Decoder:
    """An hour has a million messages. A JointState like the one before is cut up without being parsed again."""

    def __init__(self, reader: Any) -> None:
        self._reader = reader
        self._known: dict[int, tuple[bytes, tuple[str, ...], slice, slice]] = {}

    def __call__(self, raw: bytes, kind: str) -> _Message:
        if kind == _JOINT_STATE and (known := self._known.get(len(raw))) and raw.startswith(known[0], 12):
            seconds, nanoseconds = struct.unpack_from("<iI", raw, 4)
            return _Message(seconds + nanoseconds * 1e-9, known[1], raw[known[2]], raw[known[3]])
        parsed = self._reader.deserialize(raw, kind)
        stamp = parsed.header.stamp.sec + parsed.header.stamp.nanosec * 1e-9
        if kind == _CONTROLLER_STATE:
            points = (getattr(parsed, name).positions for name in ("reference", "desired") if hasattr(parsed, name))
            wanted = next((np.asarray(each, "<f8") for each in points if len(each)), np.zeros(0))
            return _Message(stamp, tuple(parsed.joint_names), wanted.tobytes(), b"")
        position, effort = (np.asarray(each, "<f8").tobytes() for each in (parsed.position, parsed.effort))
        size = 8 * len(parsed.name)
        if self._reader.is2 and raw[1] == 1 and len(position) == len(effort) == 8 * len(parsed.velocity) == size:
            # Little-endian CDR ends with the three arrays, each after 8 bytes of length and padding.
            start = len(raw) - 3 * size - 16
            at = slice(start, start + size), slice(len(raw) - size, None)
            if (raw[at[0]], raw[at[1]]) == (position, effort):
                self._known[len(raw)] = (raw[12 : start - 4], tuple(parsed.name), *at)
        return _Message(stamp, tuple(parsed.name), position, effort)


def _collect(reader: Any, connections: list[Any]) -> dict[tuple[str, tuple[str, ...]], _Rows]:
    decode, found = _Decoder(reader), dict[tuple[str, tuple[str, ...]], _Rows]()
    for connection, received, raw in reader.messages(connections):
        message = decode(bytes(raw), connection.msgtype)
        rows = found.get((connection.topic, message.names))
        if rows is None:
            rows = found[connection.topic, message.names] = _Rows()
        size = 8 * len(message.names)
        rows.time.append(message.stamp or received * 1e-9)
        for stored, values in ((rows.position, message.position), (rows.effort, message.effort)):
            stored += values if len(values) == size else np.full(len(message.names), np.nan).tobytes()
    return found


def _series(rows: _Rows, names: tuple[str, ...], is_target: bool) -> Iterator[tuple[tuple[str, Quantity], Series]]:
    time = np.frombuffer(rows.time)
    stored: dict[Quantity, bytearray] = {"pos": rows.position, "torque": rows.effort}
    if is_target:
        stored = {"target": rows.position}
    for quantity, values in stored.items():
        for name, column in zip(names, np.frombuffer(values).reshape(len(time), -1).T, strict=True):
            yield (name, quantity), Series.tidied(time, column)


def _merged(
    found: dict[tuple[str, tuple[str, ...]], _Rows], target_topics: set[str], path: Path
) -> dict[tuple[str, Quantity], Series]:
    episode: dict[tuple[str, Quantity], Series] = {}
    topic_of: dict[tuple[str, Quantity], str] = {}
    for (topic, names), rows in found.items():
        for key, series in _series(rows, names, topic in target_topics) if names else ():
            if topic_of.setdefault(key, topic) != topic:
                raise InputError(f"{key[0]} is in both {topic_of[key]} and {topic}; choose with --topic", file=path)
            if before := episode.get(key):
                series = Series.tidied(np.r_[before.time, series.time], np.r_[before.values, series.values])
            episode[key] = series
    return episode


def read_bag(path: Path, topics: Sequence[str] = ()) -> Log:
    """States come from JointState topics; targets from those named as commands, and from trajectory controllers."""
    highlevel, typesys = optional_module("rosbags.highlevel", path), optional_module("rosbags.typesys", path)
    try:
        with highlevel.AnyReader([path], default_typestore=typesys.get_typestore(typesys.Stores.LATEST)) as reader:
            kinds = {_JOINT_STATE, _CONTROLLER_STATE} & set(reader.typestore.types)
            usable = [each for each in reader.connections if each.msgtype in kinds]
            offered = sorted({each.topic for each in usable})
            if missing := [topic for topic in topics if topic not in offered]:
                raise InputError(unknown("topic of joints", missing[0], offered), file=path)
            chosen = [each for each in usable if not topics or each.topic in topics]
            if not chosen:
                raise InputError(
                    "has no sensor_msgs/JointState; record with `ros2 bag record /joint_states`", file=path
                )
            found = _collect(reader, chosen)
    except InputError:
        raise
    except Exception as error:  # each storage and compression library has errors of its own
        raise InputError(f"cannot be read as a ROS bag: {error}", file=path) from None
    targets = {
        each.topic
        for each in chosen
        if each.msgtype == _CONTROLLER_STATE or any(word in each.topic.lower() for word in _COMMAND_WORDS)
    }
    return Log(path, (_merged(found, targets, path),), _HINT)
