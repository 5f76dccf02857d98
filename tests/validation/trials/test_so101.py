"""The SO-101: five joints and one moving jaw, described from its makers' URDF as a user would."""

import pytest
from ruamel.yaml import YAML

from openarm_pipeline import build
from openarm_pipeline.tools.init import start
from support.projects import write_description
from support.trials import trial

pytestmark = pytest.mark.slow

# The torque, armature and losses are those of the makers' MJCF. The gains and the speed are the tests' own choice.
STS3215 = {"rated_torque": 1, "peak_torque": 2.94, "speed": "4.7 rad/s", "kp": 18, "armature": 0.028, "damping": 0.6}
GRIPPER = {
    "transmission": "jaw",
    "joints": ["gripper"],
    "motor": "sts3215",
    "closed": "-10 deg",
    "stroke": "110 deg",
    "motor_travel": "110 deg",
    "pad_centre": [-0.0079, 0, -0.1],
    "kp": 18,
    "kd": 0,
}


def described(reference, project):
    file = project / start(project, reference / "so101/so101_new_calib.urdf", mjcf_beside=False).description
    blocks = YAML(typ="safe").load(file)
    links = blocks["links"]
    for joint in (link["joint"] for link in links.values() if "range" in link.get("joint", {})):
        del joint["effort"], joint["speed"]
        if joint["name"] == "gripper":
            del joint["range"]
            joint["damping"] = STS3215["damping"]
        else:
            joint["motor"] = "sts3215"
    links["gripper_frame_link"]["tcp"] = True
    for name in ("gripper_link", "moving_jaw_so101_v1_link"):
        links[name]["collisions"][-1] |= {"pad": True, "pieces": {"tolerance": "2 mm"}}
    return write_description(file.parent, **blocks | {"motors": {"sts3215": STS3215}, "gripper": GRIPPER})


def test_it_holds_itself_grips_and_picks(reference, tmp_path):
    result = build(described(reference, tmp_path), tmp_path)
    assert result.passed, result.validation.as_text()
    for arguments in (("gravity", "--poses", 5), ("grip",), ("pick",)):
        assert trial(*arguments, robot=result.mjcf_folder).failures == set(), arguments
