import json

import mujoco
import pytest

from openarm_pipeline import InputError
from openarm_pipeline.tools.explain.text import as_text
from support.bench import bench, box_parts
from support.projects import OPENARM, openarm_model
from support.reviewing import explain


def explained(name, description=OPENARM):
    return json.loads(explain(name, description).as_json())


@pytest.fixture(scope="module")
def model():
    return mujoco.MjModel.from_xml_path(str(openarm_model("openarm_bimanual.xml")))


@pytest.mark.parametrize("name", ["openarm_left_link7", "openarm_right_hand", "openarm_left_right_finger"])
def test_the_parts_add_up_to_the_body_in_the_model(model, name):
    body = explained(name)["body"]
    assert sum(part["mass"] for part in body["parts"]) == pytest.approx(model.body(name).mass[0])
    assert sum(part["inertia_share"] for part in body["parts"]) == pytest.approx(1, abs=2e-3)
    assert body["com"] == pytest.approx(model.body(name).ipos, abs=1e-9)


def test_each_part_says_where_its_mass_comes_from():
    parts = {part["name"]: part for link in ("link7", "hand") for part in explained(link)["body"]["parts"]}
    origins = {name: parts[name]["origin"] for name in ("rail", "bracket_arm", "rotor", "motor")}
    assert origins == {"rail": "weighed", "bracket_arm": "fitted", "rotor": "density", "motor": "datasheet"}
    assert parts["bracket_arm"]["decided_by"] == ["Bracket"]
    assert "stated" in as_text(explain("link3", OPENARM))


def test_shares_and_densities_of_two_cubes(tmp_path):
    blocks = box_parts(tmp_path, [((0.1,) * 3, (0, 0, 0)), ((0.2,) * 3, (0, 0, 0))], mass=1)
    parts = {part["name"]: part for part in explained("arm", bench(tmp_path, **blocks))["body"]["parts"]}
    assert (parts["box0"]["implied_density"], parts["box1"]["implied_density"]) == pytest.approx((1000, 125))
    assert (parts["box0"]["inertia_share"], parts["box1"]["inertia_share"]) == pytest.approx((0.2, 0.8))


def test_the_grippers_figures_are_those_in_the_model(model):
    written, drive = explained("gripper")["gripper"]["written"], model.actuator(model.nu - 1)
    found = drive.gainprm[0], -drive.biasprm[2], drive.forcerange[1]
    assert (written["kp"], written["kv"], written["force_limit"]) == pytest.approx(found)


def test_a_misspelt_body_gets_a_suggestion():
    with pytest.raises(InputError, match="right_finger"):
        explain("rigth_finger", OPENARM)
