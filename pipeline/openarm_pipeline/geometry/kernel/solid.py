"""One solid, from its STEP records to a healed and closed shape in millimetres."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from OCP.BRep import BRep_Tool
from OCP.IFSelect import IFSelect_RetDone
from OCP.STEPControl import STEPControl_Reader
from OCP.TopAbs import TopAbs_FACE, TopAbs_REVERSED, TopAbs_SHELL, TopAbs_SOLID
from OCP.TopExp import TopExp_Explorer
from OCP.TopoDS import TopoDS

Shape = Any
MILLIMETRE = 1e-3

_FACE_RECORD = re.compile(rb"=(?:ADVANCED_FACE|FACE_SURFACE|FACE)\(")


class UnusableError(Exception):
    """Why a solid has no trustworthy result, worded to follow its name."""


@dataclass(frozen=True)
class Loaded:
    shape: Shape
    was_inside_out: bool


def load(text: bytes) -> Loaded:
    reader = STEPControl_Reader()
    if reader.ReadStream("solid", io.BytesIO(text)) != IFSelect_RetDone:
        raise UnusableError("is damaged: its records cannot be parsed")
    _refuse_bad_records(reader)
    reader.SetSystemLengthUnit(1.0)
    reader.TransferOne(1)
    shape = reader.OneShape()
    written, built = len(_FACE_RECORD.findall(text)), 0 if shape.IsNull() else len(faces(shape))
    if built < max(written, 1):
        raise UnusableError(f"is damaged: only {built} of its {written} faces could be built")
    shells = list(explore(shape, TopAbs_SHELL))
    if not any(explore(shape, TopAbs_SOLID)) or not all(BRep_Tool.IsClosed_s(shell) for shell in shells):
        raise UnusableError("is not closed, so it has no volume")
    # Healing turns a solid right side out by reversing its shell, and does not say so.
    return Loaded(shape, all(shell.Orientation() == TopAbs_REVERSED for shell in shells))


def _refuse_bad_records(reader: Any) -> None:
    checks = reader.WS().ModelCheckList(False)
    checks.Start()
    while checks.More():
        if (check := checks.Value()).HasFailed():
            raise UnusableError(f"is damaged ({check.CFail(1).strip()})")
        checks.Next()


def explore(shape: Shape, kind: Any) -> Iterator[Shape]:
    explorer = TopExp_Explorer(shape, kind)
    while explorer.More():
        yield explorer.Current()
        explorer.Next()


def faces(shape: Shape) -> list[Shape]:
    return [TopoDS.Face(face) for face in explore(shape, TopAbs_FACE)]
