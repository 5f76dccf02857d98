"""Our geometry code beside the libraries that do the same, in CPU time. Prints figures and has no targets.

Needs OPENARM_REFERENCE. Of coacd, fast-simplification, manifold3d and meshoptimizer, those installed are measured.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from scipy.spatial import ConvexHull

from benchmarks.measure import reference_folder
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array
from openarm_pipeline.geometry import convex_hull, decompose, read_mesh
from openarm_pipeline.geometry.simplify import simplified, welded

MESHES = ("base_so101_v2", "moving_jaw_so101_v1", "sts3215_03a_v1")
JAWS = ("moving_jaw_so101_v1", "wrist_roll_follower_so101_v1")
VERTICES, FACES = 64, 4000
XCAF = """
from OCP.STEPCAFControl import STEPCAFControl_Reader
from OCP.TCollection import TCollection_ExtendedString
from OCP.TDocStd import TDocStd_Document
reader = STEPCAFControl_Reader()
reader.ReadFile(str(file))
reader.Transfer(TDocStd_Document(TCollection_ExtendedString("XCAF")))
"""
OURS = "from openarm_pipeline.geometry.step.assembly import Assembly; Assembly(file)"


def process_seconds(code: str) -> float:
    before = sum(os.times()[2:4])
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
    return sum(os.times()[2:4]) - before


def our_hull(points: Array) -> Array:
    return convex_hull(points, VERTICES).vertices


def qhull(points: Array) -> Array:
    """TA stops after that many points beyond the first four, and Q9 takes the furthest point first."""
    chosen: Array = points[ConvexHull(points, qhull_options=f"TA{VERTICES - 4} Q9 Qt").vertices]
    return chosen


def ours(_: Any, mesh: Mesh) -> Mesh:
    return simplified(mesh, FACES, Path(), "")


def fast_simplification(library: Any, mesh: Mesh) -> Mesh:
    return Mesh(*library.simplify(mesh.vertices, mesh.faces, target_count=FACES))


def meshoptimizer(library: Any, mesh: Mesh) -> Mesh:
    kept, corners = np.zeros(mesh.faces.size, np.uint32), mesh.faces.ravel().astype(np.uint32)
    count = library.simplify(kept, corners, mesh.vertices.astype("f4"), target_index_count=3 * FACES, target_error=1)
    return Mesh(mesh.vertices, kept[:count].reshape(-1, 3).astype(np.int64))


def manifold3d(library: Any, mesh: Mesh) -> Mesh:
    """It takes a tolerance, so the least one that gives few enough faces is found by bisection."""
    solid, fine, coarse = library.Manifold(library.Mesh(mesh.vertices.astype("f4"), mesh.faces.astype("u4"))), 1e-3, 5.0
    for _ in range(8):
        middle = (fine * coarse) ** 0.5
        fine, coarse = (fine, middle) if solid.simplify(middle).num_tri() <= FACES else (middle, coarse)
    result = solid.simplify(coarse).to_mesh()
    return Mesh(np.array(result.vert_properties, float), np.array(result.tri_verts, np.int64))


def distance(a: Mesh, b: Mesh) -> float:
    """The greatest distance of 300 points on each surface from the other."""
    one, other = (trimesh.Trimesh(mesh.vertices, mesh.faces, process=False) for mesh in (a, b))
    samples = ((y, trimesh.sample.sample_surface(x, 300, seed=0)[0]) for x, y in ((one, other), (other, one)))
    return max(float(trimesh.proximity.closest_point(*sample)[1].max()) for sample in samples)


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, str]:
    start = time.process_time()
    return function(*arguments), f"{(time.process_time() - start) * 1e3:.0f} ms"


def convex_pieces(mesh: Mesh) -> None:
    target = decompose._Target(mesh, 2e-3)

    def vhacd(count: int) -> list[Mesh]:
        return target.hulled_again(decompose._vhacd(mesh, count), 32) if count > 1 else [convex_hull(mesh.vertices, 32)]

    def coacd(count: int) -> list[Mesh]:
        library, search = import_module("coacd"), {"mcts_iterations": 30, "mcts_nodes": 8, "mcts_max_depth": 2}
        library.set_log_level("error")
        source = library.Mesh(mesh.vertices, mesh.faces)
        found = library.run_coacd(source, max_convex_hull=count, resolution=1000, **search)
        return [convex_hull(vertices, 32) for vertices, _ in found]

    for method, count in [*((vhacd, n) for n in (1, 8, 32, 64)), *[(coacd, 32)] * bool(find_spec("coacd"))]:
        pieces, took = timed(method, count)
        found = target.measured(pieces)
        print(f"  {method.__name__}, {len(pieces)}: {took}, {found.distance * 1e3:.2f} mm, {found.worst * 1e3:.2f} mm")


def main() -> None:
    reference = reference_folder()
    for module in ("numpy", "scipy.spatial", "trimesh"):
        print(f"import {module}: {process_seconds(f'import {module}'):.2f} s")
    start = f"from pathlib import Path; file = Path({str(reference / 'step/koch_follower_arm.step')!r})\n"
    print(f"product tree: ours {process_seconds(start + OURS):.2f} s, XCAF {process_seconds(start + XCAF):.2f} s")
    others = [method for method in (fast_simplification, manifold3d, meshoptimizer) if find_spec(method.__name__)]
    for name in MESHES:
        mesh = welded(read_mesh(reference / f"so101/assets/{name}.stl").scaled([1e3] * 3), 1e-6)
        print(name)
        for hull in (our_hull, qhull):
            corners, took = timed(hull, mesh.vertices)
            planes = ConvexHull(corners).equations
            outside = (mesh.vertices @ planes[:, :3].T + planes[:, 3]).max()
            shuffled = hull(np.random.default_rng(0).permutation(mesh.vertices))
            same = set(map(tuple, corners)) == set(map(tuple, shuffled))
            print(f"  {hull.__name__}: {took}, {outside:.2f} mm outside, the same when shuffled: {same}")
        for method in (ours, *others):
            result, took = timed(method, import_module(method.__name__) if method in others else None, mesh)
            print(f"  {method.__name__}: {took}, {len(result.faces)} faces, {distance(mesh, result):.2f} mm off")
    for name in JAWS:
        print(f"{name} in convex pieces: the distance of 95 %, and the farthest")
        convex_pieces(welded(read_mesh(reference / f"so101/assets/{name}.stl"), 1e-9))


if __name__ == "__main__":
    main()
