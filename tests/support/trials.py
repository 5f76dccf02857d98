"""Trials run as their user runs them, on the frozen OpenArm's models or on faulty copies."""

import functools
import json
import shutil
from dataclasses import dataclass

from typer.testing import CliRunner

from openarm_pipeline.cli.app import app
from support.projects import built_openarm

SINGLE = ("--variant", "openarm")
LEFT = ("--variant", "openarm_bimanual", "--arm", "left")


@dataclass(frozen=True)
class Outcome:
    """What `--json` prints."""

    printed: dict

    @property
    def failures(self):
        return {limit["name"] for limit in self.printed["limits"] if not limit["passed"]}

    def value(self, name):
        return next(limit["value"] for limit in self.printed["limits"] if limit["name"] == name)

    def rows(self, title):
        """Of the table whose title starts so."""
        return next(table["rows"] for table in self.printed["tables"] if table["title"].startswith(title))

    def quantities(self, title):
        return {row["quantity"]: row["value"] for row in self.rows(title)}


@functools.cache
def trial(*arguments, robot="mjcf/openarm_v1"):
    """`robot` is absolute, or within the frozen OpenArm's project. With None, the command gets no `--robot`."""
    where = ["--robot", built_openarm() / robot] if robot else []
    run = CliRunner().invoke(app, list(map(str, ["trial", *arguments, *where, "--json"])), catch_exceptions=False)
    outcome = Outcome(json.loads(run.stdout))
    assert run.exit_code == bool(outcome.failures)
    return outcome


def spoiled(folder, *changes, file="openarm.xml"):
    """A copy of the models with each (old, new) replaced throughout one file. Returns the folder of robot.json."""
    for name in ("mjcf", "urdf"):
        shutil.copytree(built_openarm() / name, folder / name)
    path = folder / "mjcf/openarm_v1" / file
    text = path.read_text(encoding="utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")
    return path.parent


def extra_mass(body, mass):
    """The change that hides a small mass in an MJCF body."""
    start = f'<geom name="{body}_collision_0"'
    return start, f'<body><inertial pos="0 0 0" mass="{mass}" diaginertia="1e-6 1e-6 1e-6"/></body>{start}'
