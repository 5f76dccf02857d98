"""The review tools on a pendulum of idealized links: a tensor without mass that carries a mass without a tensor."""

import json

import pytest

from openarm_pipeline import InputError, sample_inertials
from openarm_pipeline.tools.explain import text as explain_text
from openarm_pipeline.tools.uncertainty import text as uncertainty_text
from support.reviewing import explain, uncertainty


def link(mass, moment, parent=None, axis=None):
    tensor = dict.fromkeys(("xx", "yy", "zz"), moment) | dict.fromkeys(("xy", "xz", "yz"), 0)
    joint = parent and {"name": f"on_{parent}", "parent": parent, "type": "continuous", "axis": axis}
    return {"inertial": {"idealized": True, "mass": mass, "com": [0.2, 0, 0], "tensor": tensor}, "joint": joint}


@pytest.fixture
def pendulum(tmp_path):
    links = {
        "base": link(1, 0.01),
        "rotor": link(0, 0.01, "base", [0, 0, 1]),
        "bob": link({"value": "500 g", "uncertainty": "5 g"}, 0, "rotor", [0, 1, 0]),
    }
    (tmp_path / "robot.yaml").write_text(json.dumps({"format": 1, "name": "pendulum", "links": links}))
    return tmp_path / "robot.yaml"


def test_a_point_mass_has_the_torque_uncertainty_of_its_weight_on_its_lever(pendulum):
    result = uncertainty(pendulum)
    assert result.torques[1].largest == pytest.approx(0.005 * 9.81 * 0.2, rel=1e-3)
    rows = [line.split() for line in uncertainty_text.as_text(result).splitlines()]
    assert ["bob", "500.00", "5.00", "0.000", "0.000", "0.000", "0.00"] in rows


@pytest.mark.filterwarnings("error")
def test_the_saved_file_can_be_drawn_from(pendulum):
    saved = pendulum.with_name("uncertainty.json")
    saved.write_text(uncertainty(pendulum).as_json())
    drawn = sample_inertials(saved, 4000, seed=0)
    assert drawn.mass.keys() == {"base", "bob"}
    assert drawn.mass["bob"].std() == pytest.approx(0.005, rel=0.05)


def test_a_link_without_mass_is_explained(pendulum):
    text = explain_text.as_text(explain("rotor", pendulum))
    assert text.startswith("rotor: 0.000 g") and "xx 10000.000" in text


def test_a_saved_component_without_mass_is_refused(pendulum):
    data = json.loads(uncertainty(pendulum).as_json())
    data["lumps"][0]["mass"] = 0
    saved = pendulum.with_name("uncertainty.json")
    saved.write_text(json.dumps(data))
    with pytest.raises(InputError, match="'base' needs finite figures and a mass above zero"):
        sample_inertials(saved)
