"""URDF through Pinocchio and MJCF through MuJoCo, into one `Model`."""

from collections.abc import Mapping
from pathlib import Path

from openarm_validation.errors import InputError
from openarm_validation.model import Model
from openarm_validation.readers.mjcf import read_mjcf
from openarm_validation.readers.urdf import read_urdf
from openarm_validation.xmlfile import load_xml

_SRDF_ELEMENTS = "disable_collisions | group | virtual_joint"


class NotAModel(InputError):
    """Well-formed XML of another kind, such as a package.xml, an SRDF or a fragment to be included."""


def read_model(
    path: Path, *, srdf: Path | None = None, packages: Mapping[str, Path] | None = None, visuals: bool = True
) -> Model:
    """Read either format, told apart by the root element.

    A file that is no URDF or MJCF raises `InputError`. One that is faulty does not: see `Model.findings`.
    A URDF's excludes come from `srdf`, or else from the SRDF of the same name beside it. `packages` resolves
    `package://` paths. With `visuals` off, MuJoCo does not load meshes that are only looked at, which is much faster.
    """
    root = load_xml(path)
    if root.tag == "robot" and (root.find("link") is not None or not root.xpath(_SRDF_ELEMENTS)):
        return read_urdf(path, root, srdf, packages or {})
    if root.tag == "mujoco":
        return read_mjcf(path, root, visuals)
    if root.tag == "robot":
        raise NotAModel(f"{path}: this is an SRDF; give the URDF, and this file with --srdf")
    raise NotAModel(f"{path}: the root element is <{root.tag}>; a URDF has <robot> and an MJCF has <mujoco>")
