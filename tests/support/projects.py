"""Descriptions for tests: copies of the OpenArm's to edit, and small ones of their own."""

import json
import shutil
import subprocess
from pathlib import Path

from openarm_pipeline.base.scratch import write_folders
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from openarm_pipeline.emit.render import render

CHECKOUT = Path(__file__).resolve().parents[2]
OPENARM = CHECKOUT / "measurements/openarm_v1"


def copy_openarm(folder, models=False):
    """The OpenArm's description and locks under `folder`, without the STEP. Returns the description's folder."""
    shutil.copytree(OPENARM, folder / "measurements/openarm_v1")
    (folder / "cad/openarm_v1").mkdir(parents=True)
    for lock in ("openarm_v1.parts.json", "openarm_v1.meshes.zip"):
        shutil.copy(CHECKOUT / "cad/openarm_v1" / lock, folder / "cad/openarm_v1")
    for name in ("mjcf", "urdf") if models else ():
        shutil.copytree(CHECKOUT / name, folder / name)
    return folder / "measurements/openarm_v1"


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
    write_folders(render(derive(load_description(description))).folders, out)
    return out


def snapshot(folder):
    """Every file's bytes, by its path below `folder`."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def committed_copy(folder):
    """The checkout's files, as they are now, in a git repository of their own with one commit."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=CHECKOUT, text=True).split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    commit_all(folder)
    return folder


def commit_all(folder):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-q", "-b", "main"], ["add", "-A"], ["commit", "-qm", "Copy"]):
        subprocess.run([*git, *arguments], cwd=folder, check=True)
