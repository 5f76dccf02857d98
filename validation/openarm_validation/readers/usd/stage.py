"""A composed stage, with its figures in SI and Z up."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pxr import Pcp, Tf, Usd, UsdGeom

from openarm_validation.model.kinematics import pose, rotation_from_wxyz
from openarm_validation.model.robot import NO_LIMIT, Array
from openarm_validation.results.values import Finding
from openarm_validation.text.errors import InputError
from openarm_validation.text.wording import counted

Prim = Any
"""A `Usd.Prim`."""

_EARLIEST = Usd.TimeCode.EarliestTime()
_Y_UP = np.array([[1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0]])


def schemas(prim: Prim) -> list[str]:
    """As written. `GetAppliedSchemas` leaves out those that are not installed, such as PhysX's."""
    return list(prim.GetPrimTypeInfo().GetAppliedAPISchemas())


def name_of(prim: Prim) -> str:
    """Its name before a writer changed it to one that USD takes."""
    return str(prim.GetCustomDataByKey("sourceName") or prim.GetName())


def target(prim: Prim, relationship: str) -> Any:
    """The path that it points to first, or None."""
    return next(iter(targets(prim, relationship)), None)


def targets(prim: Prim, relationship: str) -> list[Any]:
    return list(found.GetTargets()) if (found := prim.GetRelationship(relationship)) else []


def value(prim: Prim, name: str, default: Any = None) -> Any:
    """What the file states, without a schema's fallback."""
    attribute = prim.GetAttribute(name)
    found = attribute.Get(_EARLIEST) if attribute and attribute.HasAuthoredValue() else None
    return default if found is None else found


def _decimal(figure: float) -> float:
    """Single precision holds 0.044 as 0.0439999998. This gives the shortest decimal that it holds the same way."""
    if abs(figure) >= NO_LIMIT:
        return math.copysign(math.inf, figure)
    return float(str(single)) if float(single := np.float32(figure)) == figure else float(figure)


def _malformed(prim: Prim, name: str, wanted: str) -> InputError:
    return InputError(f"{prim.GetPath()}.{name} must be {wanted}")


def number(prim: Prim, name: str, default: float = 0.0) -> float:
    found = value(prim, name)
    if found is not None and not isinstance(found, int | float):
        raise _malformed(prim, name, "a number")
    return default if found is None else _decimal(found)


def vector(prim: Prim, name: str, default: float = 0.0) -> Array:
    found = value(prim, name, (default,) * 3)
    try:
        x, y, z = map(_decimal, found)
    except (TypeError, ValueError):
        raise _malformed(prim, name, "three numbers") from None
    return np.array([x, y, z])


def axis_index(prim: Prim, name: str, default: str) -> int:
    if (axis := value(prim, name, default)) not in ("X", "Y", "Z"):
        raise _malformed(prim, name, f"X, Y or Z, not {axis!r}")
    return "XYZ".index(axis)


def rotation(prim: Prim, name: str) -> Array:
    """A quaternion of zero is USD's way to state none."""
    if (found := value(prim, name)) is None:
        return np.eye(3)
    if not hasattr(found, "imaginary"):
        raise _malformed(prim, name, "a quaternion")
    wxyz = np.array([found.real, *found.imaginary])
    return rotation_from_wxyz(wxyz) if wxyz.any() else np.eye(3)


@dataclass(frozen=True, eq=False)
class Stage:
    """`prims` holds parents first. `metre` and `kilogram` are the stage's units. It is `whole` if every layer loads."""

    usd: Any
    prims: tuple[Prim, ...]
    metre: float
    kilogram: float
    R_WS: Array
    whole: bool
    findings: list[Finding]
    _transforms: Any = field(default_factory=lambda: UsdGeom.XformCache(_EARLIEST))

    def report(self, severity: Literal["error", "warning"], rule: str, subject: str, message: str) -> None:
        self.findings.append(Finding(severity, rule, subject, message))

    def placement(self, prim: Prim) -> tuple[Array, Array]:
        """X_WP, and the matrix that takes the prim's own coordinates to metres in that frame P."""
        matrix = np.array(self._transforms.GetLocalToWorldTransform(prim)).T
        linear = self.R_WS @ matrix[:3, :3]
        if not np.isfinite(matrix).all() or not (volume := np.linalg.det(linear)):
            raise InputError(f"{prim.GetPath()} has a scale of zero, or a transform that is not finite")
        left, _, right = np.linalg.svd(linear * np.sign(volume))
        R_WP = left @ right
        return pose(R_WP, self.metre * self.R_WS @ matrix[:3, 3]), self.metre * R_WP.T @ linear


def _prims(usd: Any, whole: bool) -> tuple[Prim, ...]:
    """Those below the default prim, which is what a scene takes of the file, or else all.

    Where a layer is missing, a prim that the others only amend counts too.
    """
    wanted = Usd.PrimIsActive & ~Usd.PrimIsAbstract
    predicate = Usd.TraverseInstanceProxies(wanted & Usd.PrimIsDefined if whole else wanted)
    for top in filter(None, (usd.GetDefaultPrim(), usd.GetPseudoRoot())):
        prims = tuple(Usd.PrimRange(top, predicate))
        if any("PhysicsRigidBodyAPI" in schemas(prim) for prim in prims):
            break
    return prims


def _layer_findings(usd: Any, folder: Path) -> list[Finding]:
    """A missing layer leaves each reference into it open, so those are only counted."""
    errors = usd.GetCompositionErrors()
    open_references = [each for each in errors if each.errorType == Pcp.ErrorType_UnresolvedPrimPath]
    texts: dict[str, str] = {}
    for error in [each for each in errors if each not in open_references] or errors:
        text = " ".join(str(error).split()).replace(f"@{folder}/", "@").removesuffix("; skipping.")
        texts.setdefault(text.partition(" introduced by ")[0], text)
    also = f"; {counted(len(open_references), 'reference')} left open" if 0 < len(open_references) < len(errors) else ""
    return [Finding("error", "layer", "", text + also * (index == 0)) for index, text in enumerate(texts.values())]


@contextmanager
def open_stage(path: Path) -> Iterator[Stage]:
    """USD prints nothing meanwhile. Its errors, and those of the functions above, become `InputError` with the file."""
    with Tf.DiagnosticTrap() as trap:
        try:
            usd = Usd.Stage.Open(str(path.absolute()))
            if usd is None or trap.GetErrors():
                raise Tf.ErrorException(*trap.GetErrors())
            findings = _layer_findings(usd, path.absolute().parent)
            metre, kilogram = (float(usd.GetMetadata(key) or 0) for key in ("metersPerUnit", "kilogramsPerUnit"))
            if not (0 < metre < NO_LIMIT and 0 < kilogram < NO_LIMIT):
                raise InputError(f"metersPerUnit and kilogramsPerUnit must be above zero and below {NO_LIMIT:g}")
            R_WS = _Y_UP if UsdGeom.GetStageUpAxis(usd) == "Y" else np.eye(3)
            whole = not findings
            stage = Stage(usd, _prims(usd, whole), _decimal(metre), _decimal(kilogram), R_WS, whole, findings)
            if not usd.HasAuthoredMetadata("metersPerUnit"):
                stage.report("warning", "units", "", "states no metersPerUnit, so its lengths count as centimetres")
            yield stage
        except Tf.ErrorException as error:
            cause = " ".join(str(getattr(error.args[0], "commentary", error) if error.args else "").split())
            raise InputError(f"not readable as USD: {cause[:300]}", file=path) from None
        except InputError as error:
            raise InputError(error.cause, file=path) from None
        finally:
            trap.Clear()
