"""Write an assembly as STEP, and tell whether two STEP files hold the same geometry."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cadquery as cq
import numpy as np
from OCP.IFSelect import IFSelect_RetDone
from OCP.Interface import Interface_Static
from OCP.Message import Message
from OCP.STEPCAFControl import STEPCAFControl_Reader, STEPCAFControl_Writer
from OCP.TCollection import TCollection_ExtendedString
from OCP.TDataStd import TDataStd_Name
from OCP.TDF import TDF_Label, TDF_LabelSequence
from OCP.TDocStd import TDocStd_Document
from OCP.XCAFDoc import XCAFDoc_DocumentTool, XCAFDoc_ShapeTool

from .tree import Product

# Relative to each quantity's size, or absolute below 1: above the rounding in a STEP file, far below any real edit.
_TOLERANCE = 1e-7


class StepError(Exception):
    """A STEP file could not be read or written."""


@dataclass(frozen=True)
class PlacedPart:
    product: str
    shape: cq.Shape  # in its own frame
    location: cq.Location  # in the file's frame


def _document() -> TDocStd_Document:
    Message.DefaultMessenger_s().ChangePrinters().Clear()  # OCCT would print its statistics to stdout
    return TDocStd_Document(TCollection_ExtendedString("XmlXCAF"))


def write(root: Product, path: Path) -> None:
    """CadQuery's own exporter cannot give a shared product and each of its instances different names."""
    document = _document()
    shapes = XCAFDoc_DocumentTool.ShapeTool_s(document.Main())
    labels: dict[Product, TDF_Label] = {}

    def add(product: Product) -> TDF_Label:
        if product not in labels:
            if isinstance(product.content, cq.Solid):
                label = shapes.AddShape(product.content.wrapped, False)
            else:
                label = shapes.NewShape()
                for instance in product.content:
                    component = shapes.AddComponent(label, add(instance.product), instance.location.wrapped)
                    TDataStd_Name.Set_s(component, TCollection_ExtendedString(instance.name))
            TDataStd_Name.Set_s(label, TCollection_ExtendedString(product.name))
            labels[product] = label
        return labels[product]

    add(root)
    shapes.UpdateAssemblies()
    writer = STEPCAFControl_Writer()
    Interface_Static.SetIVal_s("write.surfacecurve.mode", 0)  # readers derive these curves, which double the size
    if not writer.Transfer(document) or writer.Write(str(path)) != IFSelect_RetDone:
        raise StepError(f"cannot write {path}")


def _name(label: TDF_Label) -> str:
    name = TDataStd_Name()
    return str(name.Get().ToExtString()) if label.FindAttribute(TDataStd_Name.GetID_s(), name) else ""


def _leaves(label: TDF_Label, path: str, location: cq.Location) -> Iterator[tuple[str, PlacedPart]]:
    if not XCAFDoc_ShapeTool.IsAssembly_s(label):
        yield path, PlacedPart(_name(label), cq.Shape.cast(XCAFDoc_ShapeTool.GetShape_s(label)), location)
        return
    components = TDF_LabelSequence()
    XCAFDoc_ShapeTool.GetComponents_s(label, components)
    for component in components:
        product = TDF_Label()
        XCAFDoc_ShapeTool.GetReferredShape_s(component, product)
        placement = cq.Location(XCAFDoc_ShapeTool.GetLocation_s(component))
        yield from _leaves(product, f"{path}/{_name(component)}", location * placement)


def read(path: Path) -> dict[str, PlacedPart]:
    """Every placed part, by its path of instance names."""
    document, reader = _document(), STEPCAFControl_Reader()
    if reader.ReadFile(str(path)) != IFSelect_RetDone or not reader.Transfer(document):
        raise StepError(f"cannot read {path}")
    roots = TDF_LabelSequence()
    XCAFDoc_DocumentTool.ShapeTool_s(document.Main()).GetFreeShapes(roots)
    leaves = [leaf for root in roots for leaf in _leaves(root, _name(root), cq.Location())]
    if len(dict(leaves)) != len(leaves):
        raise StepError(f"two parts of {path} have the same path")
    return dict(leaves)


def _measures(part: PlacedPart) -> dict[str, object]:
    placement = part.location.wrapped.Transformation()
    return {
        "placement": [[placement.Value(row, column) for column in range(1, 5)] for row in range(1, 4)],
        "volume": part.shape.Volume(),
        "area": part.shape.Area(),
        "centroid": part.shape.Center().toTuple(),
        "inertia": cq.Shape.matrixOfInertia(part.shape),
    }


def _same(old: object, new: object) -> bool:
    a, b = np.asarray(old), np.asarray(new)
    return bool(np.abs(a - b).max() <= _TOLERANCE * max(1, np.abs(b).max()))


def differences(old: dict[str, PlacedPart], new: dict[str, PlacedPart]) -> list[str]:
    """One line for each part that differs. Bytes cannot tell: two exports of one model are never the same."""
    lines = [f"{path}: removed" for path in old if path not in new]
    for path, part in new.items():
        if path not in old:
            lines.append(f"{path}: added")
            continue
        before = _measures(old[path])
        changed = ["product name"] if old[path].product != part.product else []
        changed += [name for name, value in _measures(part).items() if not _same(before[name], value)]
        if changed:
            lines.append(f"{path}: {', '.join(changed)} changed")
    return lines
