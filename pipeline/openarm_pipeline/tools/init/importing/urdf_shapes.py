"""A URDF's visuals and collisions as a description's shapes."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.tools.init.importing.assets import Assets, mesh_entry
from openarm_pipeline.tools.init.importing.draft import Draft, Entry, placement
from openarm_validation.readers.mesh_paths import PACKAGE, MeshFinder
from openarm_validation.readers.urdf_elements import ElementReader
from openarm_validation.text.xmlfile import Element, is_file

_SIZES = ("size", "radius", "length")
_SPECK = 1e-5  # m; a mesh is written to a micrometre


def floats(element: Element | None, key: str, *default: float) -> list[float]:
    """Of a file that the validator has read without a fault."""
    text = None if element is None else element.get(key)
    return list(default) if text is None else [float(word) for word in text.split()]


class ShapeConverter:
    def __init__(self, draft: Draft, urdf: Path, root: Element, packages: Mapping[str, Path]) -> None:
        self._folder, self._meshes = urdf.parent, draft.meshes
        self._finder = MeshFinder(urdf, packages)
        self._reader = ElementReader(self._finder, root.get("version", "1.0"))
        self._materials, self._leave_out, self._assets = draft.materials, draft.notes.leave_out, Assets(draft)
        # A material may be defined at the top, or in any visual before or after those that use it.
        for material in root.xpath("material[color]") + root.xpath("link/visual/material[color]"):
            if (name := material.get("name", "")).strip() and (color := self._color(material)):
                self._materials.setdefault(name, {"color": color})

    def origin(self, parent: Element) -> Entry:
        """`xyz` and `rpy` of the element's `<origin>`, as it writes them."""
        origin = parent.find("origin")
        turn = floats(origin, "rpy", 0, 0, 0)
        if origin is not None and "quat_xyzw" in origin.attrib:
            turn = Pose(self._reader.origin(parent, "")[:3, :3]).as_rpy().tolist()
        return placement(floats(origin, "xyz", 0, 0, 0), turn)

    def _color(self, material: Element) -> list[float] | None:
        rgba = self._reader.numbers(material.find("color"), "rgba", "", -1, -1, -1, -1).tolist()
        return rgba if all(0 <= channel <= 1 for channel in rgba) else None

    def _material(self, visual: Element, link: str) -> Entry:
        material = visual.find("material")
        if material is None:
            return {}
        name = material.get("name", "")
        color = self._color(material) or self._materials.get(name, {}).get("color")
        if color is None:
            self._leave_out("materials without a colour of four numbers from 0 to 1", name or f"on {link}")
            return {}
        return {"material": self._assets.material(name if name.strip() else link, color)}

    def _locate(self, written: str) -> Path | None:
        file = self._finder.locate(written)
        if (file is None or not is_file(file)) and written.startswith(PACKAGE):
            # Exporters for PyBullet and from Onshape put `package://` before a path that starts beside the URDF.
            beside = self._folder / written.removeprefix(PACKAGE).lstrip("/")
            return beside if is_file(beside) else file
        return file

    def _mesh(self, form: Element, seen: bool) -> Entry | None:
        written = form.get("filename", "")
        file = self._locate(written)
        if file is None and written.startswith(PACKAGE):
            package = written.removeprefix(PACKAGE).partition("/")[0]
            self._leave_out(f"meshes that were not found; give --package {package}=DIR", written.rpartition("/")[2])
            return None
        if file is None or not is_file(file):
            self._leave_out("meshes that were not found", written)
            return None
        try:
            # As in RViz, a mesh's own colours come before the URDF's.
            colors = {"own_colors": True} if seen and self._assets.has_colors(file) else {}
            name, scale = self._assets.copy(file), floats(form, "scale", 1, 1, 1)
        except InputError as error:
            self._leave_out("meshes that cannot be read", str(error))
            return None
        points = self._meshes[name].vertices[np.unique(self._meshes[name].faces)] * scale
        flat = not seen and np.linalg.matrix_rank(points - points[0], tol=1e-7) < 3
        if len(points) < 4 or np.ptp(points, axis=0).max() < _SPECK or flat:
            what = "meshes that are a speck or one triangle" if seen else "collision meshes without a volume"
            self._leave_out(f"{what}, which MuJoCo refuses", file.name)
            return None
        return mesh_entry(name, scale) | colors

    def _form(self, element: Element, link: str) -> Entry | None:
        form = next(iter(element.xpath("geometry/*")), None)
        sizes = () if form is None else (size for key in _SIZES for size in floats(form, key))
        if form is None or any(size <= 0 for size in sizes) or not all(floats(form, "scale")):
            self._leave_out("shapes without a size, on", link)
            return None
        match form.tag:
            case "mesh":
                return self._mesh(form, seen=element.tag == "visual")
            case "box":
                return {"box": floats(form, "size")}
            case "sphere":
                return {"sphere": floats(form, "radius")[0]}
            case "cylinder" | "capsule":
                return {form.tag: {key: floats(form, key)[0] for key in ("radius", "length")}}
        self._leave_out(f"<{form.tag}> shapes, on", link)
        return None

    def shapes(self, link: Element, tag: str) -> list[Entry]:
        """The link's `visual` or `collision` elements."""
        name, found = link.get("name"), []
        for element in link.iterchildren(tag):
            if form := self._form(element, name):
                looks = self._material(element, name) if tag == "visual" else {}
                found.append({**form, **self.origin(element), **looks})
        return found
