"""URDF through Pinocchio, MJCF through MuJoCo and USD through usd-core, into one `Model`."""

import errno
import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from openarm_validation.model.robot import Model
from openarm_validation.readers.mjcf import read_mjcf
from openarm_validation.readers.srdf import ELEMENTS as SRDF_ELEMENTS
from openarm_validation.readers.urdf import read_urdf
from openarm_validation.readers.usd import ENDINGS, NEEDS_USD, usd_installed
from openarm_validation.results.values import Finding
from openarm_validation.text.errors import InputError
from openarm_validation.text.xmlfile import is_file, load_xml

AnyPath = str | os.PathLike[str]
_LARGEST = 1e30


class NotAModel(InputError):
    """A well-formed file of another kind, such as a package.xml, an SRDF, a fragment or a layer of meshes."""


@np.errstate(all="ignore")  # figures that overflow are reported below
def read_model(
    file: AnyPath, *, srdf: AnyPath | None = None, packages: Mapping[str, AnyPath] | None = None, visuals: bool = True
) -> Model:
    """Read any format. USD is told by the file's ending, and the others by the root element.

    A file that is none of them raises `InputError`. One that is faulty does not: see `Model.findings`.
    A URDF's excludes come from `srdf`, or else from the SRDF of the same name beside it. `packages` resolves
    `package://` paths. With `visuals` off, MuJoCo does not load meshes that are only looked at, which is much faster.
    """
    path, folders = Path(file), {name: Path(folder) for name, folder in (packages or {}).items()}
    if path.suffix.lower() in ENDINGS:
        return computable(_read_usd(path, visuals))
    root = load_xml(path)
    if root.tag == "robot" and (root.find("link") is not None or not root.xpath(SRDF_ELEMENTS)):
        return computable(read_urdf(path, root, None if srdf is None else Path(srdf), folders))
    if root.tag == "mujoco":
        return computable(read_mjcf(path, root, visuals))
    if root.tag == "robot":
        raise NotAModel("this is an SRDF; give the URDF, and this file with --srdf", file=path)
    raise NotAModel(f"the root element is <{root.tag}>; a URDF has <robot> and an MJCF has <mujoco>", file=path)


def _read_usd(path: Path, visuals: bool) -> Model:
    if not is_file(path):
        raise InputError("not a regular file" if os.path.lexists(path) else os.strerror(errno.ENOENT), file=path)
    if not usd_installed():
        raise InputError(NEEDS_USD, file=path)
    from openarm_validation.readers.usd.robot import read_usd

    if (model := read_usd(path, visuals)) is None:
        raise NotAModel("this USD has no rigid body; give the layer that holds the physics", file=path)
    return model


def computable(model: Model) -> Model:
    """The model, or only its findings if it has a figure that nothing can be computed from."""
    frames = (*model.links.values(), *model.sites.values())
    figures = [
        *((x.name, x.line, (x.X_WL, x.inertial.mass, x.inertial.com, x.inertial.tensor)) for x in frames),
        *((shape.link, shape.line, (shape.X_LS, shape.size)) for shape in model.shapes),
        *((joint.name, joint.line, (joint.axis, joint.anchor)) for joint in model.joints.values()),
        *((each.name, None, (each.gain, each.kp, each.kv, *each.gears.values())) for each in model.actuators),
    ]
    for subject, line, values in figures:
        if not np.abs(np.concatenate(values, axis=None)).max() < _LARGEST:
            finding = Finding("error", "number", subject, f"has a figure that is not a number below {_LARGEST:g}", line)
            known = any((each.rule, each.subject) == ("number", subject) for each in model.findings)
            return Model(model.path, model.format, findings=model.findings if known else (*model.findings, finding))
    return model
