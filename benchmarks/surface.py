"""How much of each official OpenArm's visual surface lies within 5 mm of our CAD's.

Points are drawn on the official meshes in proportion to area, hidden inner faces and screws included, and each is
measured to the surface of the same link in our STEP. Exits 1 if the share of a robot's arm or of all its bodies
is under 95 %, or if a point of the V2's gripping faces is more than 1 mm from the other drawing's.
"""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import trimesh

CAD = Path(__file__).resolve().parents[1] / "cad"
REACH = 5.0  # mm
GRIP_REACH = 1.0  # mm
TARGET = 0.95
DEFLECTION = 0.1  # mm, of our tessellation

Triple = tuple[float, float, float]


class Body(NamedTuple):
    """Official files, our sub-assembly, and what takes the former into our STEP's frame, in this order."""

    files: str
    ours: str
    scale: float = 1  # to mm
    degrees: Triple = (0, 0, 0)  # about X, Y and Z
    shift: Triple = (0, 0, 0)  # mm
    is_stand: bool = False
    pads: str | None = None  # the one of `files` that holds a finger's pads


VISUAL = {"openarm_v1": "openarm_mujoco/v1/meshes/visual", "openarm_v2": "openarm_v2/openarm_mujoco/v2/assets/visual"}
_V2_LINKS = {
    1: (-62.5, 0),
    2: (-122.5, 0),
    3: (-122.5, -66.25),
    4: (-122.5, -220),
    5: (-122.5, -315.5),
    6: (-122.5, -436),
}
BODIES = {
    "openarm_v1": {
        **{f"link{n}": Body(f"arm/link{n}_*.obj", f"arm/link{n}/") for n in range(7)},
        "link7": Body("arm/link7_*.obj", "end_effector/wrist/"),
        "hand": Body("gripper/hand_*.obj", "end_effector/hand/"),
        "finger": Body("gripper/finger_*.obj", "end_effector/left/"),
        "pedestal": Body("body/body_link0_*.obj", "pedestal/", shift=(-500, 0, 0), is_stand=True),
    },
    "openarm_v2": {
        "base_link": Body("arm/base_link_*.obj", "arm/base_link/", 1000, degrees=(0, 180, 0)),
        **{
            f"link{n}": Body(f"arm/link{n}_*.obj", f"arm/link{n}/", 1000, shift=(0, y, z))
            for n, (y, z) in _V2_LINKS.items()
        },
        "ee_base_link": Body("gripper/ee_base_link_*.obj", "gripper/hand/", 1000, shift=(20.5, -122.5, -436)),
        **{
            f"ee_{name}_finger": Body(
                f"gripper/finger_{name}_*.obj",
                f"gripper/{name}_finger/",
                1000,
                shift=(-1.43, y, -504),
                pads=f"gripper/finger_{name}_00.obj",
            )
            for name, y in (("inner", -104.5), ("outer", -140.5))
        },
        "pedestal": Body("body/body_link0.stl", "pedestal/", shift=(-500, 0, 0), is_stand=True),
        "cell": Body("cell/cell.obj", "cell/booth", 10, (0, 0, -90), (500, 550, 0), is_stand=True),
        "sheet": Body("cell/sheet.obj", "cell/sheet", 10, (0, 0, -90), (922.5, 0, 1005), is_stand=True),
    },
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


def official_mesh(visual: Path, files: str, body: Body) -> trimesh.Trimesh:
    mesh = trimesh.util.concatenate([trimesh.load_mesh(file) for file in sorted(visual.glob(files))])
    turn = trimesh.transformations.euler_matrix(*np.radians(body.degrees))
    return mesh.apply_scale(body.scale).apply_transform(turn).apply_translation(body.shift)


def _below(parts: dict[str, trimesh.Trimesh], prefix: str) -> trimesh.Trimesh:
    return trimesh.util.concatenate([mesh for path, mesh in parts.items() if path.startswith(prefix)])


def _facing(pads: trimesh.Trimesh, finger: Body, degrees: float) -> trimesh.Trimesh:
    """The pads' faces that look towards the other finger, to within `degrees`."""
    inward = np.sign(_V2_LINKS[6][0] - finger.shift[1])
    facing = np.flatnonzero(inward * pads.face_normals[:, 1] > np.cos(np.radians(degrees)))
    return trimesh.Trimesh(pads.vertices, pads.faces[facing])


def report(robot: str, visual: Path, samples: int) -> bool:
    """Print one robot's table, and say whether it meets the targets."""
    parts = step_meshes(CAD / robot / f"{robot}.step")
    print(f"{robot}\n\n| Body | Official area, cm² | Within {REACH:g} mm | Median, mm |\n|---|--:|--:|--:|")
    rows = []
    for name, body in BODIES[robot].items():
        official = official_mesh(visual, body.files, body)
        gaps = distances(official, _below(parts, body.ours), samples)
        rows.append((body, official.area, float(np.mean(gaps <= REACH))))
        print(f"| {name} | {official.area / 100:.0f} | {100 * rows[-1][2]:.1f} % | {np.median(gaps):.2f} |")
    passed = True
    for name, chosen in (("arm and gripper", [row for row in rows if not row[0].is_stand]), ("overall", rows)):
        total = sum(area for _, area, _ in chosen)
        share = sum(area * near for _, area, near in chosen) / total
        print(f"| {name} | {total / 100:.0f} | {100 * share:.1f} % | |")
        passed &= share >= TARGET
    print()
    for name, body in BODIES[robot].items():
        if body.pads:
            pads = official_mesh(visual, body.pads, body), _below(parts, f"{body.ours}pad_")
            # To the other pad's face or edge, but not to its back, which would hide an error of a pad's thickness.
            there, back = (
                distances(_facing(a, body, 75), _facing(b, body, 95), samples).max() for a, b in (pads, pads[::-1])
            )
            print(f"{name}'s gripping faces: official to ours at most {there:.2f} mm, ours to official {back:.2f} mm")
            passed &= bool(max(there, back) <= GRIP_REACH)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "reference",
        nargs="?",
        default=os.environ.get("OPENARM_REFERENCE"),
        help="the folder of real files that docs/benchmarks.md describes (default: $OPENARM_REFERENCE)",
    )
    parser.add_argument("--robot", choices=BODIES, help="default: both")
    parser.add_argument("--samples", type=int, default=4000, help="points on each body (default: %(default)s)")
    options = parser.parse_args()
    if not options.reference:
        parser.error("give the folder that holds openarm_mujoco/, or set OPENARM_REFERENCE")
    if options.samples < 1:
        parser.error(f"--samples must be at least 1, not {options.samples}")
    folders = {robot: Path(options.reference, VISUAL[robot]) for robot in BODIES if options.robot in (None, robot)}
    for robot, visual in folders.items():
        for body in BODIES[robot].values():
            if not any(visual.glob(body.files)):
                parser.error(f"no official mesh matches {visual / body.files}")
    passed = [report(robot, visual, options.samples) for robot, visual in folders.items()]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
