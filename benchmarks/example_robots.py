"""`lint` and `compare` on every URDF of the PyPI package example-robot-data: how often each rule speaks.

Each file is compared with the MJCF that MuJoCo makes of it, without shapes. `--list RULE` prints a rule's findings.
"""

import argparse
import tempfile
from collections import Counter
from importlib.metadata import distribution
from pathlib import Path

import mujoco
from lxml import etree

from openarm_validation import compare, lint
from openarm_validation.model.engines import mujoco_warnings
from openarm_validation.text.xmlfile import load_xml

PACKAGE = "example-robot-data"


def package_folder() -> Path:
    return Path(str(distribution(PACKAGE).locate_file(f"cmeel.prefix/share/{PACKAGE}")))


def srdf_of(urdf: Path) -> Path | None:
    """The package keeps them in a folder of their own: one of the same name, or one for all of a robot's variants."""
    found = sorted(urdf.parent.parent.glob("srdf/*.srdf"))
    return next((srdf for srdf in found if srdf.stem == urdf.stem or len(found) == 1), None)


def against_mujoco(urdf: Path) -> str:
    root = load_xml(urdf)
    etree.strip_elements(root, "visual", "collision", "material", "gazebo", "mujoco")
    root.append(etree.fromstring('<mujoco><compiler fusestatic="false"/></mujoco>'))
    with tempfile.TemporaryDirectory() as folder, mujoco_warnings():
        try:
            spec = mujoco.MjSpec.from_string(etree.tostring(root, encoding="unicode"))
            spec.compile()
        except ValueError:
            return "are refused by MuJoCo"
        Path(folder, "converted.xml").write_text(spec.to_xml(), encoding="utf-8")
        kinds = {cause.kind for cause in compare(urdf, Path(folder, "converted.xml"), poses=10).causes}
    return f"differ from MuJoCo's MJCF in {', '.join(sorted(kinds))}" if kinds else "equal MuJoCo's MJCF"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--list", metavar="RULE", action="append", default=[])
    shown, folder = parser.parse_args().list, package_folder()
    findings: Counter[tuple[str, str]] = Counter()
    files: Counter[tuple[str, str]] = Counter()
    verdicts: Counter[str] = Counter()
    for urdf in sorted(folder.rglob("*.urdf")):
        report = lint(urdf, srdf=srdf_of(urdf), packages={PACKAGE: folder})
        verdicts["have errors" if report.errors else "have only warnings" if report.findings else "are sound"] += 1
        verdicts[against_mujoco(urdf)] += 1
        findings.update((finding.rule, finding.severity) for finding in report.findings)
        files.update({(finding.rule, finding.severity) for finding in report.findings})
        for finding in report.findings:
            if finding.rule in shown:
                print(f"{urdf.relative_to(folder)}: {finding}")
    print(f"{'rule':<14}{'severity':<9}{'findings':>9}{'files':>6}")
    for (rule, severity), count in sorted(findings.items()):
        print(f"{rule:<14}{severity:<9}{count:>9}{files[rule, severity]:>6}")
    print("\n".join(f"{verdicts[verdict]} {verdict}" for verdict in sorted(verdicts)))


if __name__ == "__main__":
    main()
