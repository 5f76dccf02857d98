"""The models of a description in every format, as bytes."""

from collections.abc import Callable, Iterable, Mapping

from openarm_pipeline.base import layout
from openarm_pipeline.emit.mjcf import mjcf_files
from openarm_pipeline.emit.obj import material_lines, obj_file
from openarm_pipeline.emit.ros import urdf_folder
from openarm_pipeline.emit.usd import usd_files
from openarm_pipeline.model.robot import MeshFile
from openarm_pipeline.model.robot_set import RobotSet
from openarm_validation.readers.usd import NEEDS_USD, usd_installed

Emitter = Callable[[RobotSet], Mapping[str, bytes | MeshFile]]
"""Returns files by their paths in the format's folder. A `MeshFile` stands for its OBJ, which formats share."""

EMITTERS: Mapping[str, Emitter] = {"mjcf": mjcf_files, "urdf": urdf_folder, "usd": usd_files}


def left_alone(formats: Iterable[str]) -> dict[str, str]:
    """Those of `formats` that cannot be written here, each with the reason."""
    return {"usd": NEEDS_USD} if "usd" in formats and not usd_installed() else {}


def render(robots: RobotSet) -> dict[str, dict[str, bytes]]:
    """By each folder's path below the output directory, then by each file's path in it."""
    objs: dict[str, bytes] = {}

    def content(file: bytes | MeshFile) -> bytes:
        if isinstance(file, bytes):
            return file
        if file.stem not in objs:
            objs[file.stem] = obj_file(file)
        return material_lines(file) + objs[file.stem]

    return {
        layout.folder(name, robots.name): {path: content(file) for path, file in emitter(robots.named_in(name)).items()}
        for name, emitter in EMITTERS.items()
        if name in robots.formats and name not in left_alone(robots.formats)
    }
