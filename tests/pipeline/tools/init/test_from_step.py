"""`init --from` a STEP file gives a start that builds and holds each part once."""

import gzip
import re

import mujoco
import pytest

from openarm_pipeline.description import load_description
from openarm_pipeline.tools.init import start
from support.projects import edit
from support.starting import built
from support.step_text import StepText, at, two_pairs

RIG_MASS = 1000 * (30000 + 4 * 144) * 1e-9


def compiled(project, starter):
    return mujoco.MjModel.from_xml_path(str(built(project, starter)[1]))


def test_it_builds_and_its_commented_lines_work(tmp_path):
    step = tmp_path / "My Rig v12.step.gz"
    step.write_bytes(gzip.compress(two_pairs().save(tmp_path / "rig.step").read_bytes()))
    project = tmp_path / "project"
    starter = start(project, step)
    step.unlink()
    assert starter.name == "My_Rig" and "no mass is real" in starter.notes[0]
    assert compiled(project, starter).body_mass.sum() == pytest.approx(RIG_MASS, rel=1e-9)
    assert "no mass is real" in (project / "mjcf/My_Rig/README.md").read_text("utf-8")

    file = project / starter.description
    commented = r"(?m)^( *)# (motors:|link1:|aluminium:|  (?:servo|joint|collisions):|    - hull)"
    file.write_text(re.sub(commented, r"\1\2", file.read_text("utf-8")), "utf-8")
    edit(file, "count: 4, material: placeholder, link: base", "count: 4, material: aluminium, link: link1")
    model = compiled(project, starter)
    assert model.nu == 1 and model.body("link1").mass[0] == pytest.approx(2700 * 4 * 144e-9, rel=1e-9)


def test_a_file_in_the_project_is_not_copied_and_gets_nothing_beside_it(tmp_path):
    (tmp_path / "drawings").mkdir()
    step = two_pairs().save(tmp_path / "drawings/rig.step")
    starter = start(tmp_path, step)
    assert load_description(tmp_path / starter.description).cad["robot"].file.resolve() == step
    assert list(tmp_path.rglob("*.step")) == list(step.parent.iterdir()) == [step]


@pytest.mark.slow
def test_names_that_repeat_or_look_like_patterns_are_each_taken_once(tmp_path):
    names = ["bolt", "Bolt", "bolt v2", "*", "!a", "M3 [x8]", "a/b", "a, b: #1", "ねじ", "7", "null", "rig", "what?"]
    step = StepText()
    rig, nested = step.product("rig"), step.product("nested")
    for number, name in enumerate(names):
        part = step.product(name, step.box((0.01, 0.01, 0.01 * (number + 1))))
        step.place(rig, part, at(0.1 * number, 0, 0))
        step.place(nested, part, at(0.1 * number, 0, 0))
    step.place(rig, nested, at(0, 0.1, 0))
    starter = start(tmp_path / "project", step.save(tmp_path / "rig.step"))
    mass = 2 * sum(range(len(names) + 1)) / 1000
    assert compiled(tmp_path / "project", starter).body_mass.sum() == pytest.approx(mass, rel=1e-9)
