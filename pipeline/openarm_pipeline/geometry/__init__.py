"""CAD and mesh files as parts, meshes and bores, in SI and in the file's axes.

Importing this package loads neither OCP, scipy nor trimesh. OCP only ever loads in the processes of `kernel`.
"""

from openarm_pipeline.geometry.hull import convex_hull
from openarm_pipeline.geometry.locked import LockedCad, default_lock
from openarm_pipeline.geometry.mesh_file import read_mesh
from openarm_pipeline.geometry.patterns import select
from openarm_pipeline.geometry.table import Bore, Part, PartTable

__all__ = ["Bore", "LockedCad", "Part", "PartTable", "convex_hull", "default_lock", "read_mesh", "select"]
