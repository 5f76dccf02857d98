"""`lint` and `compare` on every URDF of the PyPI package example-robot-data: how often each rule speaks.

With `--list RULE`, prints that rule's findings. Exits 1 if a file that has no error differs from itself.
"""

import argparse
import sys
from collections import Counter
from importlib.metadata import distribution
from pathlib import Path

from openarm_validation import InputError, compare, lint

PACKAGE = "example-robot-data"


def package_folder() -> Path:
    return Path(str(distribution(PACKAGE).locate_file(f"cmeel.prefix/share/{PACKAGE}")))


def srdf_of(urdf: Path) -> Path | None:
    """The package keeps them in a folder of their own: one of the same name, or one for all of a robot's variants."""
    found = sorted(urdf.parent.parent.glob("srdf/*.srdf"))
    return next((srdf for srdf in found if srdf.stem == urdf.stem or len(found) == 1), None)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--list", metavar="RULE", action="append", default=[])
    shown = parser.parse_args().list
    folder = package_folder()
    findings: Counter[tuple[str, str]] = Counter()
    files: Counter[tuple[str, str]] = Counter()
    verdicts: Counter[str] = Counter()
    for urdf in sorted(folder.rglob("*.urdf")):
        srdf, packages = srdf_of(urdf), {PACKAGE: folder}
        try:
            report = lint(urdf, srdf=srdf, packages=packages)
            same = compare(urdf, urdf, srdf=srdf, packages=packages, strict=True, poses=10).passed
        except InputError as error:
            print(error, file=sys.stderr)
            verdicts["cannot be read"] += 1
            continue
        verdicts["have errors" if report.errors else "have only warnings" if report.findings else "are sound"] += 1
        verdicts["equal themselves"] += same
        verdicts["have no error but differ from themselves"] += report.passed and not same
        findings.update((finding.rule, finding.severity) for finding in report.findings)
        files.update({(finding.rule, finding.severity) for finding in report.findings})
        for finding in report.findings:
            if finding.rule in shown:
                print(f"{urdf.relative_to(folder)}: {finding}")
    print(f"{'rule':<14}{'severity':<9}{'findings':>9}{'files':>6}")
    for (rule, severity), count in sorted(findings.items()):
        print(f"{rule:<14}{severity:<9}{count:>9}{files[rule, severity]:>6}")
    print("; ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))
    return int(verdicts["have no error but differ from themselves"] > 0)


if __name__ == "__main__":
    sys.exit(main())
