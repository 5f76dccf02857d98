"""`init --mend` and `build` on every URDF of the PyPI package example-robot-data, and `compare` with the result.

Give parts of paths, such as `talos`, to run only those.
"""

import argparse
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from benchmarks.example_robots import PACKAGE, package_folder
from openarm_pipeline import InputError, build
from openarm_pipeline.tools.init import start
from openarm_validation import compare
from openarm_validation.readers.any_format import read_model


@dataclass(frozen=True)
class Outcome:
    mended: int = 0
    failure: str = ""
    differences: tuple[str, ...] = ()
    """Of the built URDF and MJCF from the original. Only a robot that needed no mending is compared."""
    lost_meshes: bool = False

    @property
    def verdict(self) -> str:
        if self.failure:
            return "do not build"
        if self.mended:
            return "build after mending"
        return "build as they are, " + ("but differ" if self.differences else "and compare equal")


def corpus() -> list[Path]:
    return sorted(package_folder().rglob("*.urdf"))


def loads(urdf: Path) -> bool:
    """In Pinocchio."""
    return read_model(urdf).engine is not None


def round_trip(urdf: Path, project: Path) -> Outcome:
    packages = {PACKAGE: package_folder()}
    try:
        starter = start(project, urdf, packages=packages, mend=True)
        result = build(project / starter.description, project)
    except InputError as error:
        return Outcome(failure=str(error))
    mended = sum(note.startswith("mended ") for note in starter.notes)
    if not result.passed:
        failed = (f"{check.name}: {check.detail}" for check in result.validation.checks if not check.passed)
        return Outcome(mended, "\n".join(failed))
    built = () if mended else (result.urdf_folder / f"{starter.name}.urdf", result.mjcf_folder / f"{starter.name}.xml")
    causes = (cause for file in built for cause in compare(urdf, file, packages=packages, poses=20).causes)
    lost = any(note.startswith("left out meshes") for note in starter.notes)
    return Outcome(mended, differences=tuple(map(str, causes)), lost_meshes=lost)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*")
    only, verdicts = parser.parse_args().only, Counter[str]()
    for urdf in (urdf for urdf in corpus() if any(word in str(urdf) for word in only or [""])):
        if not loads(urdf):
            verdicts["are refused by Pinocchio"] += 1
            continue
        started = time.process_time()
        with tempfile.TemporaryDirectory() as folder:
            outcome = round_trip(urdf, Path(folder))
        verdicts[outcome.verdict] += 1
        details = (
            f"{outcome.mended} mended, {time.process_time() - started:.0f} s" + ", lacks meshes" * outcome.lost_meshes
        )
        print(f"{urdf.relative_to(package_folder() / 'robots')}: {outcome.verdict} ({details})", flush=True)
        for line in (*outcome.failure.splitlines(), *outcome.differences)[:8]:
            print(f"    {line[:300]}", flush=True)
    print("\n".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items())))


if __name__ == "__main__":
    main()
