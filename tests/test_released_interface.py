"""A program written against the release keeps working: its interface may grow, but nothing may go or change."""

import json

import pytest

from support import interface
from support.projects import RELEASED

RECORD = json.loads((RELEASED / "interface.json").read_text(encoding="utf-8"))
QUICK = ("lint", "compare", "explain", "uncertainty --sample")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return interface.project(tmp_path_factory.mktemp("released"))


def lost(recorded, found):
    """The recorded facts that no longer hold. A list of plain values may be empty today."""
    assert recorded
    return [fact for fact in recorded if fact not in found and not _of_empty_list(fact, found)]


def _of_empty_list(fact, found):
    path, mark, _ = fact.partition("[]: ")
    return bool(mark) and path in found and f"{path}[]" not in found and not fact.endswith("object")


def test_commands_and_options():
    assert lost(RECORD["commands"], interface.command_facts()) == []


def test_signatures():
    assert lost(RECORD["signatures"], interface.signature_facts()) == []


def test_nothing_more_is_required():
    now = interface.required_inputs()
    assert [(name, key) for name, before in RECORD["required"].items() for key in now[name] if key not in before] == []


def test_fields_and_methods_of_results(project):
    assert lost(RECORD["results"], interface.result_facts(project)) == []


@pytest.mark.parametrize(
    "run", [pytest.param(run, marks=() if run.startswith(QUICK) else pytest.mark.slow) for run in RECORD["json"]]
)
def test_json_keys(project, run):
    found = interface.json_facts(project, run)
    assert lost(RECORD["json"][run], found) == []
    assert ".format: number" in found
