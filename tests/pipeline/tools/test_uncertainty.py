import json
import math
import tracemalloc

import mujoco
import numpy as np
import pytest

from openarm_pipeline import InputError, sample_inertials
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from openarm_pipeline.tools.uncertainty.analysis import propagate
from openarm_pipeline.tools.uncertainty.text import as_text
from support.bench import bench, box_parts, inertial, mujoco_inertial
from support.logged_arm import small_description
from support.projects import OPENARM, openarm_model, write_description
from support.reviewing import uncertainty

CUBE = (0.1, 0.1, 0.1)


def nested(folder):
    """Cubes 0.1 and 0.3 m from the hinge. The near one is weighed to ± 3 g, and both together to ± 4 g."""
    blocks = box_parts(folder, [(CUBE, (0.1, 0, 0)), (CUBE, (0.3, 0, 0))], material="wood")
    for name, part in blocks["parts"].items():
        part["fit"] = name
    rows = "name,mass,unit,uncertainty,parts\nNear,500,g,3,box0\nBoth,1000,g,4,Near + box1\n"
    (folder / "weighings.csv").write_text(rows, encoding="utf-8")
    return bench(folder, materials={"wood": {"density": 500}}, weighings="weighings.csv", **blocks)


def as_data(result):
    return json.loads(result.as_json())


@pytest.fixture(scope="module")
def openarm():
    return uncertainty(OPENARM)


@pytest.fixture(scope="module")
def saved(openarm, tmp_path_factory):
    path = tmp_path_factory.mktemp("uncertainty") / "uncertainty.json"
    path.write_text(openarm.as_json(), encoding="utf-8")
    return path


@pytest.mark.slow
def test_nested_weighings_are_correlated(tmp_path):
    found = as_data(uncertainty(nested(tmp_path), monte_carlo=2000))
    arm = next(body for body in found["bodies"] if body["name"] == "arm")
    # The far cube is Both − Near, so the mass is Both and the first moment 0.3 Both − 0.2 Near.
    assert arm["mass_uncertainty"] == pytest.approx(0.004)
    assert arm["com_uncertainty"] == pytest.approx([math.hypot(0.2 * 0.003, 0.1 * 0.004), 0, 0], abs=1e-9)
    assert found["torques"][0]["largest"] == pytest.approx(9.81 * math.hypot(0.3 * 0.004, 0.2 * 0.003), rel=1e-3)
    assert found["monte_carlo"]["passed"]


def test_the_part_with_the_longest_lever_is_to_be_weighed_next(tmp_path):
    first = as_data(uncertainty(nested(tmp_path), scale=1e-6))["weigh_next"][0]
    assert first["parts"] == ["box1"]


def test_each_planned_weighing_leaves_what_the_sheet_gives_once_it_has_that_row(tmp_path):
    description = nested(tmp_path)
    plan = uncertainty(description, scale=1e-3).weigh_next
    assert len(plan) > 2
    for number, step in enumerate(plan):
        with (tmp_path / "weighings.csv").open("a", encoding="utf-8") as sheet:
            sheet.write(f"Again {number},{step.mass},kg,0.001,{' + '.join(step.parts)}\n")
        assert uncertainty(description).torque_uncertainty == pytest.approx(step.after, rel=1e-9)


def test_the_memory_grows_with_the_rows_and_not_with_their_square(tmp_path):
    description, peaks = nested(tmp_path), []
    for rows in (200, 2000):
        lines = "".join(f"Row {n},500,g,3,box{n % 2}\n" for n in range(rows))
        (tmp_path / "weighings.csv").write_text("name,mass,unit,uncertainty,parts\n" + lines, encoding="utf-8")
        derivation = derive(load_description(description))
        tracemalloc.start()
        propagate(derivation)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 15 * peaks[0]


def test_one_density_moves_all_its_parts_together(tmp_path):
    blocks = box_parts(tmp_path, [(CUBE, (0.1, 0, 0)), (CUBE, (0.3, 0, 0))], material="wood")
    found = as_data(
        uncertainty(bench(tmp_path, materials={"wood": {"density": {"value": 500, "uncertainty": 10}}}, **blocks))
    )
    arm = next(body for body in found["bodies"] if body["name"] == "arm")
    assert (arm["mass_uncertainty"], *arm["com_uncertainty"]) == pytest.approx((0.02, 0, 0, 0), abs=1e-9)


def test_figures_without_an_uncertainty_are_named_and_can_be_assumed(openarm):
    assert "link4" in as_data(openarm)["left_out"]["figures"] and "uniform density" in as_text(openarm)
    assumed = as_data(uncertainty(OPENARM, assume=0.02))
    link4 = next(body for body in assumed["bodies"] if body["link"] == "link4")
    assert link4["mass_uncertainty"] == pytest.approx(0.02 * link4["mass"])
    assert assumed["left_out"]["figures"] == []


def test_arms_with_inertials_of_their_own_each_have_a_row(tmp_path):
    base = small_description(tmp_path)
    own = {"left": {"inertials": {"hand": inertial({"value": 0.45, "uncertainty": "20 g"})}}}
    result = uncertainty(
        write_description(tmp_path, "own.yaml", extends=base.name, variants={"small": {"mounts": own}})
    )
    rows = [line.split()[:3] for line in as_text(result).splitlines()]
    assert ["left_hand", "450.00", "20.00"] in rows
    assert ["right_hand", "400.00", "1.00"] in rows


@pytest.mark.slow
def test_monte_carlo_through_the_builds_own_stages_agrees():
    assert max(as_data(uncertainty(OPENARM, monte_carlo=4000))["monte_carlo"]["gaps"].values()) < 0.05


def test_draws_without_spread_are_the_model(saved):
    model = mujoco.MjModel.from_xml_path(str(openarm_model("openarm_bimanual.xml")))
    draws = sample_inertials(saved, spread=0)
    assert set(draws.mass) == {model.body(index).name for index in np.flatnonzero(model.body_mass)}
    for name in draws.mass:
        mass, com, tensor = mujoco_inertial(model, name)
        assert (draws.mass[name][0], *draws.com[name][0]) == pytest.approx((mass, *com), abs=1e-9)
        assert draws.tensor[name][0] == pytest.approx(tensor, abs=1e-5 * tensor.max())


def test_draws_scatter_as_propagated_and_repeat_with_their_seed(openarm, saved):
    draws = sample_inertials(saved, 4000, seed=1)
    for body in as_data(openarm)["bodies"]:
        assert draws.mass[body["name"]].std() == pytest.approx(body["mass_uncertainty"], rel=0.05, abs=1e-12)
    assert sample_inertials(saved, 3, seed=1).as_json() == sample_inertials(openarm, 3, seed=1).as_json()


def test_wide_draws_are_still_real_bodies(saved):
    draws = sample_inertials(saved, 500, seed=0, spread=15)
    assert draws.redrawn > 0
    for name, tensors in draws.tensor.items():
        least, middle, most = np.linalg.eigvalsh(tensors).T
        assert np.all(draws.mass[name] > 0) and np.all(least > 0) and np.all(least + middle >= most)


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1}'])
def test_another_file_is_refused_by_name(tmp_path, text):
    (tmp_path / "other.json").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=r"other\.json"):
        sample_inertials(tmp_path / "other.json")
