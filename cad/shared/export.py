"""The command that exports a drawing as STEP."""

import argparse
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import step
from .tree import Product


def _changes(existing: Path, fresh: Path) -> list[str]:
    parts = step.read(fresh)
    if not existing.exists():
        return ["the file does not exist"]
    try:
        return step.differences(step.read(existing), parts)
    except step.StepError as error:
        return [str(error)]


def _replace(target: Path, fresh: Path) -> None:
    """Through a copy beside the target, so that an interruption leaves the old file whole."""
    with tempfile.TemporaryDirectory(prefix=".openarm-models-", dir=target.parent) as folder:
        Path(shutil.copy(fresh, folder)).replace(target)


def main(draw: Callable[[], Product], committed: Path) -> int:
    about = "Export the drawing as STEP. The file is left alone when its geometry is unchanged."
    parser = argparse.ArgumentParser(prog=f"python -m cad.{committed.stem}", description=about)
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if the file is stale")
    parser.add_argument("--out", type=Path, default=committed, metavar="FILE", help="default: the committed STEP")
    options = parser.parse_args()
    if options.out.is_dir() or not options.out.parent.is_dir():
        parser.error(f"--out {options.out}: give a file in a folder that exists")

    with tempfile.TemporaryDirectory() as folder:
        fresh = Path(folder, committed.name)
        step.write(draw(), fresh)
        changes = _changes(options.out, fresh)
        if not changes:
            print(f"{options.out.name} is up to date")
            return 0
        print("\n".join(changes))
        if options.check:
            print(f"{options.out.name} is stale: run `make cad`")
            return 1
        _replace(options.out, fresh)
    print(f"wrote {options.out.name}")
    return 0
