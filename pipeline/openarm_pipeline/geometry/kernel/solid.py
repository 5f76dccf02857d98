"""One solid, from its STEP records to a healed and closed shape in millimetres."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from OCP.BRep import BRep_Tool
from OCP.IFSelect import IFSelect_RetDone
from OCP.STEPControl import STEPControl_Reader
from OCP.TopAbs import TopAbs_FACE, TopAbs_REVERSED, TopAbs_SHELL
from OCP.TopExp import TopExp_Explorer
from OCP.TopoDS import TopoDS

from openarm_pipeline.geometry.polyhedron import INSIDE_OUT

Shape = Any
MILLIMETRE = 1e-3
HEALED = "faces do not quite meet, so check the volume against the CAD system's"

_FACE_RECORD = re.compile(rb"=(?:ADVANCED_FACE|FACE_SURFACE|FACE)\(")
_SHELL_RECORD = re.compile(rb"=CLOSED_SHELL\(")
_EDGE_USE = re.compile(rb"=ORIENTED_EDGE\('',[*$],[*$],(#\d+)")


class UnusableError(Exception):
    """Why a solid has no trustworthy result, worded to follow its name."""


@dataclass(frozen=True)
class Loaded:
    shape: Shape
    remarks: tuple[str, ...] = ()


def load(text: bytes) -> Loaded:
    reader = STEPControl_Reader()
    if reader.ReadStream("solid", io.BytesIO(text)) != IFSelect_RetDone:
        raise UnusableError("is damaged: its records cannot be parsed")
    _refuse_bad_records(reader)
    reader.SetSystemLengthUnit(1.0)
    reader.TransferOne(1)
    shape = reader.OneShape()
    shells = [] if shape.IsNull() else list(explore(shape, TopAbs_SHELL))
    written, built = len(_FACE_RECORD.findall(text)), sum(len(faces(shell)) for shell in shells)
    is_closed = len(shells) >= len(_SHELL_RECORD.findall(text)) and all(map(BRep_Tool.IsClosed_s, shells))
    # Healing may drop a face of no area, or part two faces that the file joins; `integrate` measures any real gap.
    if not built or (built < written and not is_closed):
        raise UnusableError(f"is damaged: only {built} of its {written} faces could be built")
    if not is_closed and not _is_written_closed(text):
        raise UnusableError("is not closed, so it has no volume")
    remarks = [] if is_closed and built >= written else [HEALED]
    # Healing turns a solid right side out by reversing its shell, and does not say so.
    if all(shell.Orientation() == TopAbs_REVERSED for shell in shells):
        remarks.append(INSIDE_OUT)
    return Loaded(shape, tuple(remarks))


def _is_written_closed(text: bytes) -> bool:
    """Whether every edge borders an even number of faces."""
    uses = Counter(_EDGE_USE.findall(text))
    return bool(uses) and all(count % 2 == 0 for count in uses.values())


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
