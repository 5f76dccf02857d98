"""The mesh files and materials that a draft's shapes name."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.emit.obj import obj_file
from openarm_pipeline.geometry.mesh_colors import material_libraries, read_colored
from openarm_pipeline.geometry.mesh_file import read_welded
from openarm_pipeline.model.robot import MeshFile
from openarm_pipeline.tools.init.importing.draft import Draft, Entry
from openarm_pipeline.tools.init.starter import plain_word, unused


def mesh_entry(name: str, scale: Sequence[float]) -> Entry:
    unit = "m"
    if all(abs(factor) == 0.001 for factor in scale):
        scale, unit = [factor / abs(factor) for factor in scale], "mm"
    return {"mesh": name, "unit": unit} | ({} if list(scale) == [1, 1, 1] else {"scale": list(scale)})


class Assets:
    """Adds each to the draft once."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._copies: dict[Path, str] = {}
        self._stems: set[str] = set()
        self.has_colors = cache(self._read_colors)

    def material(self, wish: str, color: list[float]) -> str:
        """Exporters leave the name empty, or give all colours the same one."""
        materials = self._draft.materials
        if materials.get(wish) == {"color": color}:
            return wish
        same = (name for name, known in materials.items() if known["color"] == color)
        name = next(same, None) or unused(wish, {name.casefold() for name in materials})
        materials[name] = {"color": color}
        return name

    def _name(self, stem: str, ending: str) -> str:
        return f"meshes/{unused(plain_word(stem, 'mesh'), self._stems)}{ending}"

    def copy(self, file: Path, mesh: Mesh | None = None) -> str:
        """Its name in the description. `mesh` is the file's, if that has been read."""
        if file not in self._copies:
            mesh = mesh or read_welded(file)
            ending = "".join(file.suffixes[-2:]) if file.suffix.lower() == ".gz" else file.suffix
            name = self._copies[file] = self._name(file.name.removesuffix(ending), ending)
            self._draft.files[name], self._draft.meshes[name] = file.read_bytes(), mesh
        return self._copies[file]

    def write(self, stem: str, mesh: Mesh) -> str:
        """For a mesh, in metres, that has no file."""
        content, name = obj_file(MeshFile(stem, mesh)), self._name(stem, ".obj")
        self._draft.files[name], self._draft.meshes[name] = content, mesh
        return name

    def _read_colors(self, file: Path) -> bool:
        notes, files = self._draft.notes, self._draft.files
        libraries = {f"meshes/{each.name}": each.read_bytes() for each in material_libraries(file)}
        if file.suffix.lower() == ".glb" or any(files.get(name, own) != own for name, own in libraries.items()):
            notes.leave_out("the colours inside these meshes", file.name)
            return False
        if not libraries and file.suffix.lower() != ".dae":
            return False
        try:
            found = read_colored(file)
        except InputError as error:
            self.copy(file)  # raises if not even its faces can be read
            notes.leave_out("colours that cannot be read", str(error))
            return False
        if found.textured:
            notes.leave_out("the textures and vertex colours of these meshes", file.name)
        files |= libraries
        if any(found.pieces):
            self.copy(file, Mesh.from_union(list(found.pieces.values())))
        return any(found.pieces)
