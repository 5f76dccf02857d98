"""The layer that holds the meshes, and nothing else: it changes only when they do."""

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from pxr import Sdf, Vt

from openarm_pipeline.base.reuse import reusable
from openarm_pipeline.emit.obj import rounded_mesh
from openarm_pipeline.emit.usd.prims import Prim, define, identifier, new_layer, put
from openarm_pipeline.model.robot import MeshFile

GEOMETRY = "geometry.usdc"
MESH = "mesh"
"""Each mesh stands below an Xform, since only what lies below a prim can be shared between its instances."""


def mesh_paths(stems: Iterable[str]) -> dict[str, str]:
    """The path of each mesh's Xform in the layer."""
    paths: dict[str, str] = {}
    for stem in sorted(stems):
        path = f"/{identifier(stem)}"
        while path in paths.values():
            path += "_"
        paths[stem] = path
    return paths


def _add_mesh(parent: Prim, file: MeshFile) -> None:
    points, normals, corners = rounded_mesh(file)
    mesh = define(parent, "Mesh", MESH)
    put(mesh, "uniform token subdivisionScheme", "none")
    for declaration, rows in (
        ("point3f[] points", points),
        ("normal3f[] primvars:normals", normals),
        ("float3[] extent", np.array([points.min(axis=0), points.max(axis=0)])),
    ):
        put(mesh, declaration, Vt.Vec3fArray.FromNumpy(rows.astype(np.float32)))
    mesh.attributes["primvars:normals"].SetInfo("interpolation", "faceVarying")
    for name, indices in (
        ("faceVertexCounts", np.full(len(corners), 3)),
        ("faceVertexIndices", corners[..., 0]),
        ("primvars:normals:indices", corners[..., 1]),
    ):
        put(mesh, f"int[] {name}", Vt.IntArray.FromNumpy(indices.ravel().astype(np.int32)))


@reusable
def geometry_file(meshes: Mapping[str, MeshFile]) -> bytes:
    layer = new_layer("usdc")
    with Sdf.ChangeBlock():
        for stem, path in mesh_paths(meshes).items():
            _add_mesh(define(layer.pseudoRoot, "Xform", path[1:]), meshes[stem])
    with tempfile.TemporaryDirectory() as folder:  # USD writes its binary format only to a file
        file = Path(folder, GEOMETRY)
        layer.Export(str(file))
        return file.read_bytes()
