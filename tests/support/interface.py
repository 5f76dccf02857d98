"""What a program can rely on, as sets of short facts: commands, options, public Python and the keys of `--json`.

This file uses only the public interface, so that it runs on any release. To record one, put that release on the path:
`python tests/support/interface.py > interface.json`.
"""

import contextlib
import dataclasses
import inspect
import json
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path

import typer
from typer.testing import CliRunner

import openarm_pipeline
import openarm_validation
from openarm_pipeline.cli.app import app

TESTS = Path(__file__).resolve().parents[1]
MJCF, URDF = "mjcf/openarm_v1/openarm.xml", "urdf/openarm_v1/openarm.urdf"
# Each runs in `project`, and changes nothing that another reads.
RUNS = [
    "lint faulty.urdf",
    f"compare {MJCF} faulty.urdf --poses 1",
    "explain hand",
    "explain link7",
    "explain link3",
    "explain gripper",
    "uncertainty --monte-carlo 100",
    "uncertainty --sample 1",
    f"apply {MJCF} {URDF}",
    f"init started --from {URDF}",
    "parts arm.step J8_B --bores",
    "swap desk_arm/desk_arm.step desk_arm --out swapped.yaml",
    "diff",
    "report HEAD",
    "trial grip",
    "trial linkage",
    "trial slip",
    "trial audit --seconds 0.5",
    "trial grasps box.obj --mass 0.1",
    "trial gravity --poses 1",
    "trial payload",
    "trial pick --variant openarm --placements 1",
    "trial contact --variant openarm",
    "trial balance",
    "trial carrier",
    "build desk_arm --out desk --check",
    "build --out built",
]
BOX = "".join(f"v {x} {y} {z}\n" for x in (0, 0.06) for y in (0, 0.03) for z in (0, 0.05)) + "".join(
    f"f {a} {b} {c}\nf {a} {c} {d}\n"
    for a, b, c, d in ((1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4))
)


def _edit(source, target, *changes):
    text = source.read_text(encoding="utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    target.write_text(text, encoding="utf-8")


def project(folder):
    """The released files in a repository, then edited so that the commands have something of each kind to report."""
    shutil.copytree(TESTS / "released", folder, dirs_exist_ok=True)
    shutil.copytree(TESTS.parent / "examples/desk_arm", folder / "desk_arm")
    shutil.copy(TESTS.parent / "cad/openarm_v1/openarm_v1.step", folder / "arm.step")
    with tarfile.open(folder / "models.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    shutil.move(folder / "robot.json", folder / "mjcf/openarm_v1")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Copy"]):
        subprocess.run([*git, *arguments], cwd=folder, check=True)
    sheet, description = (folder / "measurements/openarm_v1" / name for name in ("weighings.csv", "robot.yaml"))
    _edit(sheet, sheet, ("Gripper,312", "Gripper,422"))  # jaws this dense get a warning
    _edit(
        description, description, ("peak_torque: 7", "peak_torque: 6"), ("0, 90 mm", "0, 95 mm"), ("0.785398]", "0.7]")
    )
    _edit(
        folder / URDF, folder / "faulty.urdf", ('mass value="1.14', 'mass value="1.24'), ('effort="40"', 'effort="0"')
    )
    (folder / "meshes").symlink_to("urdf/openarm_v1/meshes")
    (folder / "box.obj").write_text(BOX, encoding="utf-8")
    return folder


def _json_facts(value, path):
    kinds = {dict: "object", list: "list", str: "text", bool: "boolean", int: "number", float: "number"}
    yield path
    if value is not None:
        yield f"{path}: {kinds[type(value)]}"
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _json_facts(item, f"{path}.{key}")
    if isinstance(value, list):
        for item in value:
            yield from _json_facts(item, f"{path}[]")


def json_facts(folder, run):
    with contextlib.chdir(folder):
        done = CliRunner().invoke(app, [*run.split(), "--json"], catch_exceptions=False)
    return set(_json_facts(json.loads(done.stdout), ""))


def _commands(command=None, name="openarm-models"):
    command = command or typer.main.get_command(app)
    yield name, command
    for word, child in getattr(command, "commands", {}).items():
        yield from _commands(child, f"{name} {word}")


def _command_inputs(command):
    """Options by each of their spellings, and arguments by their place."""
    arguments = [param for param in command.params if param.param_type_name == "argument"]
    options = {flag: param for param in command.params if param not in arguments for flag in param.opts}
    return {f"argument {place}": param for place, param in enumerate(arguments, 1)} | options


def command_facts():
    facts = set()
    for name, command in _commands():
        facts.add(name)
        for label, param in _command_inputs(command).items():
            kind = "no value" if getattr(param, "is_flag", False) else f"{abs(param.nargs)} value"
            facts |= {f"{name} {label}", f"{name} {label} takes {kind}"}
            facts |= {f"{name} {label} repeats"} if param.multiple or param.nargs == -1 else set()
            facts |= {f"{name} {label} = {param.default}"} if param.default is not None else set()
    return facts


def _public():
    packages = openarm_pipeline, openarm_validation
    return {f"{package.__name__}.{name}": getattr(package, name) for package in packages for name in package.__all__}


def _parameters(function):
    if inspect.isclass(function) and issubclass(function, Exception):
        return []  # callers catch it, and do not make it
    return [
        p for p in inspect.signature(function).parameters.values() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
    ]


def _signature_facts(name, function):
    yield name
    if inspect.isclass(function):
        yield from (f"{name} is a {base.__name__}" for base in function.__mro__)
    for place, parameter in enumerate(_parameters(function), 1):
        if parameter.kind != parameter.KEYWORD_ONLY:
            yield f"{name}(argument {place}: {parameter.name})"
        default = "" if parameter.default is parameter.empty else repr(parameter.default)
        yield from {f"{name}({parameter.name}=)", f"{name}({parameter.name}={default})"}


def _object_facts(value, path):
    """Fields, properties and methods, as a caller reaches them from a result."""
    yield path
    if dataclasses.is_dataclass(value):
        for name in (name for name in dir(value) if not name.startswith("_")):
            member = getattr(value, name)
            yield from (
                _signature_facts(f"{path}.{name}", member)
                if callable(member)
                else _object_facts(member, f"{path}.{name}")
            )
    elif value is not None:
        kinds = (bool, str, tuple, list, Mapping, Path, int | float)
        yield f"{path}: {next((kind for kind in kinds if isinstance(value, kind)), type(value))}"
        for item in value if isinstance(value, tuple | list) else value.values() if isinstance(value, Mapping) else ():
            yield from _object_facts(item, f"{path}[]")


def signature_facts():
    return {fact for name, function in _public().items() for fact in _signature_facts(name, function)}


def result_facts(folder):
    results = {
        "build": openarm_pipeline.build(folder, folder / "python"),
        "sample_inertials": openarm_pipeline.sample_inertials(folder / "uncertainty.json"),
        "lint": openarm_validation.lint(folder / "faulty.urdf"),
        "compare": openarm_validation.compare(folder / MJCF, folder / "faulty.urdf", poses=1),
    }
    facts = {fact for name, result in results.items() for fact in _object_facts(result, f"{name}()")}
    return facts | {f"{name}() is a {type(result).__name__}" for name, result in results.items()}


def required_inputs():
    """What each command and function cannot do without. Unlike the other facts, these may only become fewer."""
    commands = {name: [k for k, p in _command_inputs(c).items() if p.required] for name, c in _commands()}
    return commands | {name: [p.name for p in _parameters(f) if p.default is p.empty] for name, f in _public().items()}


def _without_implied(facts):
    """`a.b: number` says `a.b` too."""
    return sorted(facts - {fact.rpartition(": ")[0] for fact in facts})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        root = project(Path(scratch))
        record = {
            "commands": sorted(command_facts()),
            "signatures": sorted(signature_facts()),
            "required": required_inputs(),
            "results": _without_implied(result_facts(root)),
            "json": {run: _without_implied(json_facts(root, run)) for run in RUNS},
        }
    print(json.dumps(record, indent=0, ensure_ascii=False))
