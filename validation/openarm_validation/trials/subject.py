"""The robot under trial, as `robot.json` describes it."""

from dataclasses import dataclass
from pathlib import Path

from openarm_validation.readers.manifest import Arm, Manifest, Variant, read_manifest
from openarm_validation.text.errors import InputError, unknown


@dataclass(frozen=True)
class Subject:
    folder: Path
    """The folder of `robot.json`, to which its paths are relative."""
    manifest: Manifest

    @staticmethod
    def from_path(path: Path) -> "Subject":
        """`path` is a `robot.json` or its folder."""
        file = path / "robot.json" if path.is_dir() else path
        return Subject(file.parent, read_manifest(file))

    def variants(self, name: str | None = None) -> dict[str, Variant]:
        """The one named, else all."""
        return dict(self.manifest.variants) if name is None else {name: self.manifest.variant(name)}


def arms_of(variant: Variant, name: str | None = None) -> dict[str, Arm]:
    """The one named, else all."""
    if name is not None and name not in variant.arms:
        raise InputError(unknown("arm", name, variant.arms))
    return dict(variant.arms) if name is None else {name: variant.arms[name]}
