"""How much of the official OpenArm's visual surface lies within 5 mm of our CAD's.

Points are drawn on the official meshes in proportion to area, hidden inner faces and screws included, and each is
measured to the surface of the same link in our STEP. Exits 1 if the overall share is under 95 %.
"""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import trimesh

STEP = Path(__file__).resolve().parents[1] / "cad/openarm_v1/openarm_v1.step"
VISUAL = "openarm_mujoco/v1/meshes/visual"
REACH = 5.0  # mm
TARGET = 0.95
DEFLECTION = 0.1  # mm, of our tessellation

# For each body: the official files, our sub-assembly, and the shift in mm that takes ours to the official frame.
BODIES = {
    **{f"link{n}": (f"arm/link{n}_*.obj", f"arm/link{n}/", (0, 0, 0)) for n in range(7)},
    "link7": ("arm/link7_*.obj", "end_effector/wrist/", (0, 0, 0)),
    "hand": ("gripper/hand_*.obj", "end_effector/hand/", (0, 0, 0)),
    "finger": ("gripper/finger_*.obj", "end_effector/left/", (0, 0, 0)),
    "pedestal": ("body/body_link0_*.obj", "pedestal/", (500, 0, 0)),
}


def _triangles(shape: Any, deflection: float) -> trimesh.Trimesh:
    from OCP.BRep import BRep_Tool
    from OCP.BRepMesh import BRepMesh_IncrementalMesh
    from OCP.TopAbs import TopAbs_FACE, TopAbs_REVERSED
    from OCP.TopExp import TopExp_Explorer
    from OCP.TopLoc import TopLoc_Location
    from OCP.TopoDS import TopoDS

    BRepMesh_IncrementalMesh(shape, deflection, False, 0.5)
    pieces = []
    explorer = TopExp_Explorer(shape, TopAbs_FACE)
    while explorer.More():
        face, place = TopoDS.Face(explorer.Current()), TopLoc_Location()
        mesh = BRep_Tool.Triangulation_s(face, place)
        points = [mesh.Node(n + 1).Transformed(place.Transformation()).Coord() for n in range(mesh.NbNodes())]
        faces = np.array([mesh.Triangle(n + 1).Get() for n in range(mesh.NbTriangles())]) - 1
        pieces.append(trimesh.Trimesh(points, faces[:, ::-1] if face.Orientation() == TopAbs_REVERSED else faces))
        explorer.Next()
    return trimesh.util.concatenate(pieces)


def step_meshes(path: Path, deflection: float = DEFLECTION) -> dict[str, trimesh.Trimesh]:
    """Each placed part in file axes, in mm, by its path below the root."""
    from OCP.collections import Sequence_TDF_Label
    from OCP.STEPCAFControl import STEPCAFControl_Reader
    from OCP.TCollection import TCollection_ExtendedString
    from OCP.TDataStd import TDataStd_Name
    from OCP.TDF import TDF_Label
    from OCP.TDocStd import TDocStd_Document
    from OCP.TopLoc import TopLoc_Location
    from OCP.XCAFDoc import XCAFDoc_DocumentTool, XCAFDoc_ShapeTool

    def leaves(label: Any, prefix: str, place: Any) -> Iterator[tuple[str, trimesh.Trimesh]]:
        components = Sequence_TDF_Label()
        if not XCAFDoc_ShapeTool.GetComponents_s(label, components):
            yield prefix.rstrip("/"), _triangles(XCAFDoc_ShapeTool.GetShape_s(label).Moved(place), deflection)
        for component in components:
            name, product = TDataStd_Name(), TDF_Label()
            component.FindAttribute(TDataStd_Name.GetID_s(), name)
            XCAFDoc_ShapeTool.GetReferredShape_s(component, product)
            below = place.Multiplied(XCAFDoc_ShapeTool.GetLocation_s(component))
            yield from leaves(product, f"{prefix}{name.Get().ToExtString()}/", below)

    document, roots = TDocStd_Document(TCollection_ExtendedString("XmlXCAF")), Sequence_TDF_Label()
    if not STEPCAFControl_Reader().Perform(str(path), document):
        raise OSError(f"cannot read {path}")
    XCAFDoc_DocumentTool.ShapeTool_s(document.Main()).GetFreeShapes(roots)
    return dict(leaves(roots.First(), "", TopLoc_Location()))


def distances(official: trimesh.Trimesh, ours: trimesh.Trimesh, samples: int) -> np.ndarray:
    """From seeded, area-weighted points on `official` to the nearest point of `ours`."""
    points, _ = trimesh.sample.sample_surface(official, samples, seed=0)
    batches = np.array_split(points, max(1, samples // 500))  # trimesh's memory grows with the batch
    return np.concatenate([trimesh.proximity.closest_point(ours, batch)[1] for batch in batches])


def measure(visual: Path, samples: int) -> Iterator[tuple[str, float, np.ndarray]]:
    """Each body's name, official area in mm², and sampled distances in mm."""
    parts = step_meshes(STEP)
    for body, (pattern, prefix, shift) in BODIES.items():
        official = trimesh.util.concatenate([trimesh.load_mesh(file) for file in sorted(visual.glob(pattern))])
        ours = trimesh.util.concatenate([mesh for path, mesh in parts.items() if path.startswith(prefix)])
        yield body, official.area, distances(official, ours.apply_translation(shift), samples)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "reference",
        nargs="?",
        default=os.environ.get("OPENARM_REFERENCE"),
        help="a folder that holds a checkout of enactic/openarm_mujoco (default: $OPENARM_REFERENCE)",
    )
    parser.add_argument("--samples", type=int, default=4000, help="points on each body (default: %(default)s)")
    options = parser.parse_args()
    if not options.reference:
        parser.error("give the folder that holds openarm_mujoco/, or set OPENARM_REFERENCE")
    if options.samples < 1:
        parser.error(f"--samples must be at least 1, not {options.samples}")
    visual = Path(options.reference, VISUAL)
    for pattern, _, _ in BODIES.values():
        if not any(visual.glob(pattern)):
            parser.error(f"no official mesh matches {visual / pattern}")

    print(f"| Body | Official area, cm² | Within {REACH:g} mm | Median, mm |\n|---|--:|--:|--:|")
    total = near = 0.0
    for body, area, gaps in measure(visual, options.samples):
        share = float(np.mean(gaps <= REACH))
        total, near = total + area, near + share * area
        print(f"| {body} | {area / 100:.0f} | {100 * share:.1f} % | {np.median(gaps):.2f} |")
    print(f"| overall | {total / 100:.0f} | {100 * near / total:.1f} % | |")
    return 0 if near / total >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
