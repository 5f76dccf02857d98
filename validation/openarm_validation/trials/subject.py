"""The robot under trial, as `robot.json` describes it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from openarm_validation.readers.manifest import Arm, Manifest, Variant, read_manifest
from openarm_validation.readers.mjcf_compile import compile_mjcf
from openarm_validation.text.errors import InputError, unknown
from openarm_validation.text.xmlfile import load_xml


@dataclass(frozen=True)
class Subject:
    folder: Path
    """The folder of `robot.json`, to which its paths are relative."""
    manifest: Manifest

    @staticmethod
    def from_path(path: Path) -> "Subject":
        """`path` is a `robot.json` or its folder."""
        file = path / "robot.json" if os.path.isdir(path) else path  # noqa: PTH112, which raises on long names
        return Subject(file.parent, read_manifest(file))

    def variants(self, name: str | None = None, arm: str | None = None) -> dict[str, Variant]:
        """The one named; else those that have the arm named; else all."""
        named = self.manifest.variants if name is None else {name: self.manifest.variant(name)}
        found = {key: each for key, each in named.items() if arm is None or arm in each.arms}
        if arm is not None and not found:
            raise InputError(unknown("arm", arm, dict.fromkeys(key for each in named.values() for key in each.arms)))
        return found


def arms_of(variant: Variant, name: str | None = None) -> dict[str, Arm]:
    """The one named, else all."""
    if name is not None and name not in variant.arms:
        raise InputError(unknown("arm", name, variant.arms))
    return dict(variant.arms) if name is None else {name: variant.arms[name]}


def read_spec(path: Path) -> Any:
    """An MJCF without its looks and keys, for a trial to add to."""
    root = load_xml(path)
    if root.tag != "mujoco":
        raise InputError(f"is no MJCF: its root is <{root.tag}>, not <mujoco>", file=path)
    compiled = compile_mjcf(path, root, [path.parent], visuals=False)
    if errors := [finding for finding in compiled.findings if finding.severity == "error"]:
        raise InputError(errors[0], file=path)
    for key in list(compiled.spec.keys):
        compiled.spec.delete(key)
    return compiled.spec
