"""One solid, from its STEP records to a healed and closed shape in millimetres."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from OCP.BRep import BRep_Tool
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeFace
from OCP.BRepGProp import BRepGProp
from OCP.collections import DataMap_TCollection_AsciiString_TCollection_AsciiString as Settings
from OCP.Geom import Geom_ConicalSurface, Geom_CylindricalSurface, Geom_Plane, Geom_SurfaceOfLinearExtrusion
from OCP.GProp import GProp_GProps
from OCP.IFSelect import IFSelect_RetDone
from OCP.Interface import Interface_Static
from OCP.ShapeAnalysis import ShapeAnalysis_Shell
from OCP.STEPControl import STEPControl_Reader
from OCP.TCollection import TCollection_AsciiString as Word
from OCP.TopAbs import TopAbs_FACE, TopAbs_REVERSED, TopAbs_SHELL
from OCP.TopExp import TopExp_Explorer
from OCP.TopoDS import TopoDS

from openarm_pipeline.geometry.kernel.records import is_written_closed, with_spheres_turned
from openarm_pipeline.geometry.notes import HEALED, INSIDE_OUT, OTHER_SIDE

Shape = Any
MILLIMETRE = 1e-3

_FACE_RECORD = re.compile(rb"=(?:ADVANCED_FACE|FACE_SURFACE|FACE)\(")
_SHELL_RECORD = re.compile(rb"=CLOSED_SHELL\(")
# Labels, and attributes that the standard derives from others or gives only as information.
_HARMLESS = re.compile(
    r"not a quoted String|\((dimensions|curve_form|surface_form|knot_spec|self_intersect|closed_curve|[uv]_closed)\)"
)
_ENDLESS = (Geom_Plane, Geom_CylindricalSurface, Geom_ConicalSurface, Geom_SurfaceOfLinearExtrusion)
_VOTERS = 5  # faces that decide which way a shell was turned; finding each one's record takes a search


class UnusableError(Exception):
    """Why a solid has no trustworthy result, worded to follow its name."""


@dataclass(frozen=True)
class Loaded:
    shape: Shape
    remarks: tuple[str, ...] = ()


def load(text: bytes) -> Loaded:
    """Where a loop passes through a sphere's pole, healing can build the face on the loop's other side.

    That shows as a face against the file's sense. The solid is then built again: with the poles elsewhere, and
    without the repair of poles.
    """
    reader = _transfer(text)
    contrary = _faces_against_the_file(reader)
    if not contrary:
        return _closed(reader.OneShape(), text)
    no_pole_repair = Settings(reader.GetShapeFixParameters())
    no_pole_repair.Bind(Word("FixShape.FixDegeneratedMode"), Word("0"))
    for attempt in ((with_spheres_turned(text), None), (text, no_pole_repair)):
        again = _transfer(*attempt)
        shape = again.OneShape()
        if len(faces(shape)) >= len(_FACE_RECORD.findall(text)) and not _faces_against_the_file(again):
            return _closed(shape, text)
    # A small face is more likely a fillet whose sense the exporter wrote wrongly.
    if any(area(face) > area(BRepBuilderAPI_MakeFace(BRep_Tool.Surface_s(face), 1e-6).Face()) / 2 for face in contrary):
        raise UnusableError("has a face that the kernel builds on the wrong side of its edges")
    loaded = _closed(reader.OneShape(), text)
    return Loaded(loaded.shape, (*loaded.remarks, OTHER_SIDE))


def _transfer(text: bytes, settings: Any = None) -> Any:
    reader = STEPControl_Reader()
    Interface_Static.SetRVal_s("read.encoderegularity.angle", 0.0)  # nothing here asks which edges are smooth
    if reader.ReadStream("solid", io.BytesIO(text)) != IFSelect_RetDone:
        raise UnusableError("is damaged: its records cannot be parsed")
    checks = reader.WS().ModelCheckList(False)
    checks.Start()
    while checks.More():
        for index in range(checks.Value().NbFails()):
            if not _HARMLESS.search(failure := checks.Value().CFail(index + 1)):
                raise UnusableError(f"is damaged ({failure.strip()})")
        checks.Next()
    reader.SetSystemLengthUnit(1.0)
    if settings is not None:
        reader.SetShapeFixParameters(settings)
    reader.TransferOne(1)
    return reader


def _closed(shape: Shape, text: bytes) -> Loaded:
    shells = list(explore(shape, TopAbs_SHELL))
    written, built = len(_FACE_RECORD.findall(text)), sum(len(faces(shell)) for shell in shells)
    is_closed = len(shells) >= len(_SHELL_RECORD.findall(text)) and all(map(BRep_Tool.IsClosed_s, shells))
    # Healing may drop a face of no area, or part two faces that the file joins; `integrate` measures any real gap.
    if not built or (built < written and not is_closed):
        raise UnusableError(f"is damaged: only {built} of its {written} faces could be built")
    if not is_closed and not is_written_closed(text):
        raise UnusableError("is not closed, so it has no volume")
    # Two faces that run along their edge in the same direction disagree about which side is out.
    if not is_closed or built < written or any(ShapeAnalysis_Shell().CheckOrientedShells(shell) for shell in shells):
        return Loaded(shape, (HEALED,))
    # Healing turns a solid right side out by reversing its shell, and does not say so.
    return Loaded(shape, (INSIDE_OUT,) if all(shell.Orientation() == TopAbs_REVERSED for shell in shells) else ())


def _faces_against_the_file(reader: Any) -> list[Shape]:
    """The faces on closed surfaces that healing has turned over otherwise than the rest of their shell.

    On any other surface a loop bounds only one finite face, so a wrong sense there cannot change the shape.
    """
    transfer = reader.WS().TransferReader()

    def is_turned(face: Shape) -> bool | None:
        record = transfer.EntityFromShapeResult(face, 1)
        if not hasattr(record, "SameSense"):
            return None
        surface = record.FaceGeometry()
        inverted = hasattr(surface, "MajorRadius") and surface.MajorRadius() < 0  # SolidWorks' inner part of a torus
        return bool((record.SameSense() != inverted) == (face.Orientation() == TopAbs_REVERSED))

    contrary = []
    for shell in explore(reader.OneShape(), TopAbs_SHELL):
        sides: dict[bool, list[Shape]] = {True: [], False: []}
        for face in faces(shell):
            surface = BRep_Tool.Surface_s(face)
            sides[not isinstance(surface, _ENDLESS) and (surface.IsUClosed() or surface.IsVClosed())].append(face)
        if sides[True]:
            votes = [is_turned(face) for face in (sides[False] or sides[True])[:_VOTERS]]
            turned = votes.count(True) > votes.count(False)
            contrary += [face for face in sides[True] if is_turned(face) not in (None, turned)]
    return contrary


def area(face: Shape) -> float:
    """In m²."""
    properties = GProp_GProps()
    BRepGProp.SurfaceProperties_s(face, properties)
    return abs(float(properties.Mass())) * MILLIMETRE**2


def explore(shape: Shape, kind: Any) -> Iterator[Shape]:
    explorer = TopExp_Explorer(shape, kind)
    while explorer.More():
        yield explorer.Current()
        explorer.Next()


def faces(shape: Shape) -> list[Shape]:
    return [TopoDS.Face(face) for face in explore(shape, TopAbs_FACE)]
