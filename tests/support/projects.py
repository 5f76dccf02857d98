"""Descriptions for tests: the OpenArm's as it was released, copies of that to edit, and small ones of their own.

No test edits or pins the checkout's `measurements/` or the models built from it, which a reweighing changes.
"""

import atexit
import json
import shutil
import subprocess
import tarfile
import tempfile
from functools import cache
from pathlib import Path

from openarm_pipeline import build
from openarm_pipeline.base.scratch import write_folders
from openarm_pipeline.building.generate import generate
from openarm_pipeline.description import load_description

CHECKOUT = Path(__file__).resolve().parents[2]
RELEASED = CHECKOUT / "tests/released"
OPENARM = RELEASED / "measurements/openarm_v1"


def copy_openarm(folder, models=False, step=False):
    """The frozen description and its locks under `folder`. Returns the description's folder.

    `models` adds what today's code builds from them, and `step` the checkout's STEP file.
    """
    for source in built_openarm().iterdir() if models else (RELEASED / "measurements", RELEASED / "cad"):
        shutil.copytree(source, folder / source.name, dirs_exist_ok=True)
    if step:
        shutil.copy(CHECKOUT / "cad/openarm_v1/openarm_v1.step", folder / "cad/openarm_v1")
    return folder / "measurements/openarm_v1"


def scratch_folder():
    """One that lasts as long as the process."""
    folder = Path(tempfile.mkdtemp(prefix="openarm-tests-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def built_openarm():
    """A project with the frozen description and what today's code builds from it, once in a process. Read only."""
    folder = scratch_folder()
    result = build(copy_openarm(folder), folder)
    assert result.passed, result.validation.as_text()
    return folder


def openarm_model(file):
    """A file of `built_openarm()`, such as `openarm.xml`, `openarm_bimanual.urdf` or `robot.json`."""
    (path,) = built_openarm().glob(f"*/openarm_v1/{file}")
    return path


def released_models(folder):
    """Unpacks `mjcf/` and `urdf/` as the release wrote them. Returns their robot.json."""
    with tarfile.open(RELEASED / "models.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return Path(shutil.copy(RELEASED / "robot.json", folder / "mjcf/openarm_v1"))


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def write_description(folder, file="robot.yaml", **blocks):
    """JSON is YAML too."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / file).write_text(json.dumps({"format": 1, **blocks}, indent=1, default=str), encoding="utf-8")
    return folder / file


def extend_openarm(folder, **blocks):
    """A description that lays `blocks` over the OpenArm's."""
    return write_description(folder, **{"extends": OPENARM / "robot.yaml", "yardstick": None, **blocks})


def emit(description, out):
    """Writes the models under `out` without validating them, which is quicker than a build."""
    write_folders(generate(load_description(description)).folders, out)
    return out


def snapshot(folder):
    """Every file's bytes, by its path below `folder`."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def committed_copy(folder, frozen=False):
    """The checkout's files, as they are now, in a git repository of their own with one commit.

    With `frozen`, the frozen description and its models take the place of the OpenArm V1's.
    """
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=CHECKOUT, text=True).split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    if frozen:
        for source in built_openarm().glob("*/openarm_v1"):
            if source.parent.name != "cad":
                target = folder / source.relative_to(built_openarm())
                if source.parent.name != "measurements":  # newer files that extend the description stay
                    shutil.rmtree(target, ignore_errors=True)
                shutil.copytree(source, target, dirs_exist_ok=True)
    commit_all(folder)
    return folder


def commit_all(folder):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-q", "-b", "main"], ["add", "-A"], ["commit", "-qm", "Copy"]):
        subprocess.run([*git, *arguments], cwd=folder, check=True)
