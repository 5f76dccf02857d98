"""Each format gives the same series, and bad files get a message."""

import json
import math

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from openarm_pipeline import InputError
from openarm_pipeline.tools.identify.logs.read import read_log
from openarm_pipeline.tools.identify.names import match_names
from openarm_pipeline.tools.identify.recordings import Naming, matched

TIME = np.arange(5) / 10
POS, TORQUE = np.arange(10.0).reshape(5, 2) / 8, np.arange(10.0).reshape(5, 2) + 0.5
PLAIN = "time,a.pos,a.torque\n0,0.5,1\n0.1,0.25,2\n"


def saved(folder, text, encoding="utf-8"):
    (folder / "log.csv").write_bytes(text.encode(encoding))
    return folder / "log.csv"


def values(log, name, quantity, episode=0):
    return log.episodes[episode][name, quantity].values.tolist()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PLAIN, "utf-8"),
        ("Run 3, left arm\n\n" + PLAIN, "utf-8"),
        (PLAIN.replace("\n", "\r\n"), "utf-8-sig"),
        (PLAIN.replace(",", "\t"), "utf-16"),
        ("sep=;\nTime;a.pos;a.torque\n0;0,5;1\n0,1;0,25;2\n;;\n", "cp1252"),
        ('# a note\n\n"time", "a.pos", "note", "a.torque"\n0, 0.5, "x, y", 1\n\n0.1, 0.25, z, 2', "utf-8"),
        ("# time,a.pos,a.torque\n0,0.5,1\n0.1,0.25,2\n", "utf-8"),
        ("time [ms],a.pos (mm),a.torque [N·cm]\n0,500,100\n100,250,200\n", "cp1252"),
        ("time,a.pos,a.torque\n0.1,0.25,2\n0,0.5,1\n0.1,0.25,2\n0.2,,nan\n", "utf-8"),
    ],
)
def test_csv_as_people_save_it(tmp_path, text, encoding):
    log = read_log(saved(tmp_path, text, encoding))
    assert (values(log, "a", "pos"), values(log, "a", "torque")) == ([0.5, 0.25], [1, 2])
    assert log.episodes[0]["a", "pos"].time.tolist() == [0, 0.1]


def test_csv_in_degrees_with_a_clock_that_restarts(tmp_path):
    log = read_log(saved(tmp_path, "time,a.pos [deg],a.torque,a.target [°]\n0,0,1,0\n9,90,1,0\n0,180,1,45\n"))
    assert values(log, "a", "pos") + values(log, "a", "target", 1) == [0, math.pi / 2, math.pi / 4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a log has the columns"),
        ("t,q1,tau1\n0,1,2\n", "this has t, q1, tau1"),
        ("time,a.pos\n0,1\n", "no torques; add a column"),
        ("time,a.pos,a.torque\n0,1,0\n1,2,0\n", "no torques"),
        ("time,a.torque\n0,1\n", "no joint positions"),
        (PLAIN + "0.2,oops,3\n", r"log.csv:4: a.pos: 'oops' is not a number"),
        (PLAIN + "0.2,1\n", "log.csv:4: has 2 cells, and the header has 3"),
        (PLAIN + "0,2,1,3\n", "log.csv:4: has 4 cells"),
        ("time,a.pos [kg],a.torque\n", "'kg' is not a unit of angle or length"),
        ("time [h],a.pos,a.torque\n", "not a unit of time"),
        ("time,a.pos,a.position\n", "repeats the column"),
    ],
)
def test_bad_csv(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_log(saved(tmp_path, text))


def parquet(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table({key.replace("__", "."): value for key, value in columns.items()}), path)


def lerobot(folder, features, **columns):
    (folder / "meta").mkdir()
    (folder / "meta/info.json").write_text(json.dumps({"features": {k: {"names": v} for k, v in features.items()}}))
    parquet(folder / "data/chunk-000/file-000.parquet", timestamp=TIME, episode_index=[0, 0, 0, 1, 1], **columns)
    return folder


def test_lerobot(tmp_path):
    names, state = ["a.pos", "a.vel", "a.torque"], np.c_[POS, TORQUE[:, 0]]
    features = {"observation.state": names, "action": names}
    log = read_log(lerobot(tmp_path, features, observation__state=state.tolist(), action=(state + 1).tolist()))
    assert log.angles == "deg"
    assert values(log, "a", "pos", 1) == POS[3:, 0].tolist()
    assert values(log, "a", "torque") == TORQUE[:3, 0].tolist()
    assert values(log, "a", "target") == (POS[:3, 0] + 1).tolist()


def test_lerobot_with_efforts_apart(tmp_path):
    features = dict.fromkeys(["observation.state", "observation.effort"], {"motors": ["a", "b"]})  # noqa: RUF024
    log = read_log(lerobot(tmp_path, features, observation__state=POS.tolist(), observation__effort=TORQUE.tolist()))
    assert values(log, "b", "torque") == TORQUE[:3, 1].tolist()


def test_lerobot_without_torques_or_cut_short(tmp_path):
    lerobot(tmp_path, {"observation.state": ["a.pos", "b.pos"]}, observation__state=POS.tolist())
    with pytest.raises(InputError, match="use_velocity_and_torque=True"):
        read_log(tmp_path)
    file = tmp_path / "data/chunk-000/file-000.parquet"
    file.write_bytes(file.read_bytes()[:100])
    with pytest.raises(InputError, match="cannot be read as Parquet"):
        read_log(tmp_path)


@pytest.mark.parametrize("kind", [pa.int64(), pa.timestamp("ns")])
def test_openarm_dataset(tmp_path, kind):
    stamps, episode = pa.array(1_772_000_000 * 10**9 + np.arange(5) * 4_000_000, kind), tmp_path / "episodes/3"
    parquet(episode / "action/arms/left/qpos.parquet", timestamp=stamps, value=(POS + 1).tolist())
    parquet(episode / "obs/arms/left/qpos.parquet", timestamp=stamps, value=POS.tolist())
    with pytest.raises(InputError, match=r"openarm_dataset 0\.3"):
        read_log(tmp_path)
    parquet(episode / "obs/arms/left/state.parquet", timestamp=stamps, qpos=POS.tolist(), qtorque=TORQUE.tolist())
    for log in (read_log(tmp_path), read_log(episode)):
        assert log.names("pos") == ["left_joint1", "left_gripper"]
        assert values(log, "left_joint1", "torque") == TORQUE[:, 0].tolist()
        assert values(log, "left_joint1", "target") == (POS[:, 0] + 1).tolist()
        assert np.diff(log.episodes[0]["left_joint1", "pos"].time) == pytest.approx(0.004, abs=1e-6)


def bag(path, topics, storage=StoragePlugin.SQLITE3):
    """`topics` gives each a function from a row's number to the names, positions and efforts."""
    store = get_typestore(Stores.LATEST)
    controller = "control_msgs/msg/JointTrajectoryControllerState"
    fields = "std_msgs/Header header\nstring[] joint_names\ntrajectory_msgs/JointTrajectoryPoint reference"
    store.register(get_types_from_msg(fields, controller))
    types = {name.rpartition("/")[2]: kind for name, kind in store.types.items()}
    with Writer(path, version=8, storage_plugin=storage) as writer:
        for topic, row in topics.items():
            kind = controller if "controller" in topic else "sensor_msgs/msg/JointState"
            connection = writer.add_connection(topic, kind, typestore=store)
            for i in range(len(TIME)):
                header, (names, pos, effort) = types["Header"](types["Time"](7, i * 10**8), ""), row(i)
                point = types["JointTrajectoryPoint"](pos, *[np.zeros(0)] * 3, types["Duration"](0, 0))
                message = store.types[kind](header, names, *([point] if kind == controller else [pos, 0 * pos, effort]))
                writer.write(connection, 10**12 + i, store.serialize_cdr(message, kind))
    return path


def states(i):
    """The order of the names changes, as it does with several publishers."""
    order = slice(None, None, -1 if i == 2 else 1)
    return ["a", "b"][order], POS[i, order].copy(), TORQUE[i, order].copy()


@pytest.mark.parametrize("storage", [StoragePlugin.SQLITE3, StoragePlugin.MCAP])
@pytest.mark.parametrize("targets", ["/joint_commands", "/arm_controller/controller_state"])
def test_ros_bag(tmp_path, storage, targets):
    topics = {"/joint_states": states, targets: lambda i: (["a"], POS[i, :1] + 1, np.zeros(0))}
    log = read_log(bag(tmp_path / "bag", topics, storage))
    assert (values(log, "a", "pos"), values(log, "b", "torque")) == (POS[:, 0].tolist(), TORQUE[:, 1].tolist())
    assert values(log, "a", "target") == (POS[:, 0] + 1).tolist()
    assert log.episodes[0]["a", "pos"].time == pytest.approx(7 + TIME)


def test_bags_that_need_a_word(tmp_path):
    with pytest.raises(InputError, match="`effort` state interface"):
        read_log(bag(tmp_path / "bare", {"/joint_states": lambda i: (["a"], POS[i, :1].copy(), np.zeros(0))}))
    two = bag(tmp_path / "two", {"/leader/joint_states": states, "/follower/joint_states": states})
    with pytest.raises(InputError, match="choose with --topic"):
        read_log(two)
    assert read_log(two, ["/leader/joint_states"]).names("torque") == ["a", "b"]
    with pytest.raises(InputError, match="did you mean '/leader/joint_states'"):
        read_log(two, ["/leeder/joint_states"])
    next(two.glob("*.db3")).write_text("broken")
    with pytest.raises(InputError, match="cannot be read as a ROS bag"):
        read_log(two)


def test_arrays_stand_in_the_models_order(tmp_path):
    np.savez(tmp_path / "log.npz", times=TIME, positions=POS, torques=TORQUE)
    log = read_log(tmp_path / "log.npz")
    assert match_names(log, ["z", "a"], {}) == {"z": "1", "a": "2"}
    with pytest.raises(InputError, match="2 columns without names, and the model 3 joints"):
        match_names(log, ["a", "b", "c"], {})


def named(folder, *names):
    header = ",".join(f"{name}.pos,{name}.torque" for name in names)
    return read_log(saved(folder, f"time,{header}\n0{',1' * 2 * len(names)}\n"))


def test_names(tmp_path):
    joints = ["arm_left_joint1", "arm_left_joint11", "arm_left_finger_joint1", "arm_right_joint1"]
    log = named(tmp_path, "Left_Joint_1", "gripper", "shoulder")
    assert match_names(log, joints, {}) == {"arm_left_joint1": "Left_Joint_1"}
    assert match_names(log, joints, {"shoulder": "right_joint1", "Left_Joint_1": ""}) == {joints[3]: "shoulder"}
    with pytest.raises(InputError, match="joint1 could be arm_left_joint1, arm_right_joint1"):
        match_names(named(tmp_path, "joint1"), joints, {})
    with pytest.raises(InputError, match="both left_joint1 and right_joint1 would be joint1"):
        match_names(named(tmp_path, "left_joint1", "right_joint1"), ["joint1"], {})
    with pytest.raises(InputError, match="none of its joints"):  # these count from 0, and the log from 1
        match_names(named(tmp_path, "joint1"), ["lwr_0_joint", "lwr_1_joint"], {})


def test_a_pattern_maps_a_whole_arm(two_arms, tmp_path):
    log = named(tmp_path, "m1_out", "m2_out", "mgripper_out", "elbow")
    naming = Naming({"m*_out": "left_joint*", "elbow": "left_joint3"})
    (found,) = matched(two_arms.model, [log], naming)
    assert found == {"left_joint1": "m1_out", "left_joint2": "m2_out", "left_joint3": "elbow"}
    with pytest.raises(InputError, match=r"unknown name in the logs 'x\*'"):
        matched(two_arms.model, [log], Naming({"x*": "left_*"}))
