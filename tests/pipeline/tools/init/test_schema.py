"""The JSON Schema that editors read."""

import json

import pytest
from jsonschema import Draft7Validator
from ruamel.yaml import YAML
from typer.testing import CliRunner

from openarm_pipeline import InputError
from openarm_pipeline.cli.app import app
from openarm_pipeline.description import load_description
from openarm_pipeline.tools.init import start
from support.projects import CHECKOUT, write_description
from support.starting import arm, shape
from support.step_text import one_box
from support.tiny_files import urdf

COMMITTED = CHECKOUT / "docs/description.schema.json"
EXAMPLE = CHECKOUT / "examples/desk_arm/robot.yaml"
OURS = sorted([*CHECKOUT.glob("measurements/*/*.yaml"), *CHECKOUT.glob("examples/*/*.yaml")])


def read(file):
    return YAML(typ="safe").load(file)


def complaints(document, schema=COMMITTED):
    return [error.message for error in Draft7Validator(json.loads(schema.read_bytes())).iter_errors(document)]


def test_the_committed_schema_is_current():
    printed = CliRunner().invoke(app, ["schema"]).stdout_bytes
    assert printed == COMMITTED.read_bytes(), "run: openarm-models schema > docs/description.schema.json"
    Draft7Validator.check_schema(json.loads(printed))


@pytest.mark.parametrize("file", OURS, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_it_accepts_our_descriptions(file):
    assert complaints(read(file)) == []


def test_a_start_names_a_schema_beside_it_that_accepts_it(tmp_path):
    for source in (None, urdf(tmp_path, arm(shape('<box size="1 1 1"/>'))), one_box(tmp_path / "box.step")):
        file = tmp_path / start(tmp_path, source).description
        schema = file.parent / file.read_text("utf-8").splitlines()[0].removeprefix("# yaml-language-server: $schema=")
        assert complaints(read(file), schema) == []


def test_a_file_that_extends_another_may_leave_out_and_remove_keys():
    changes = {"format": 1, "ros": None, "links": {"boom": {"joint": {"home": "10 deg"}}, "tip": None}}
    assert complaints({**changes, "extends": "robot.yaml"}) == []
    assert "'parent' is a required property" in complaints(changes)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda d: d.update(weighing="a.csv"),
        lambda d: d.update(format=2),
        lambda d: d.pop("links"),
        lambda d: d["links"]["boom"]["joint"].update(type="hinge"),
        lambda d: d["links"]["boom"]["joint"].update(xyz=[0, 0]),
        lambda d: d["links"]["boom"]["joint"].pop("parent"),
        lambda d: d["links"]["boom"].update(collisions=[{"cylinder": {"radius": 1}}]),
        lambda d: d["parts"]["tube"].update(mass={"valu": 1}),
        lambda d: d["ros"].update(package="Desk Arm"),
    ],
)
def test_it_refuses_what_the_loader_refuses(tmp_path, spoil):
    document = read(EXAMPLE)
    load_description(write_description(tmp_path, **document))
    spoil(document)
    assert complaints(document)
    with pytest.raises(InputError):
        load_description(write_description(tmp_path, **document))
