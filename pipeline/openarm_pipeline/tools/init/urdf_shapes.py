"""A URDF's visuals and collisions as a description's shapes, with the meshes and materials that they use."""

from collections.abc import Mapping
from pathlib import Path

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.geometry import read_mesh
from openarm_pipeline.tools.init.starter import plain_word, unused
from openarm_pipeline.tools.init.yaml_text import angle
from openarm_validation.readers.mesh_paths import PACKAGE, MeshFinder
from openarm_validation.readers.urdf_elements import ElementReader
from openarm_validation.text.xmlfile import Element, is_file

Entry = dict[str, object]

_SIZES = ("size", "radius", "length")
_PLACES = 12  # as the models are written; exporters leave noise such as 1e-29 below that


def floats(element: Element | None, key: str, *default: float) -> list[float]:
    """Of a file that the validator has read without a fault."""
    text = None if element is None else element.get(key)
    return list(default) if text is None else [float(word) for word in text.split()]


def placement(parent: Element, reader: ElementReader) -> dict[str, list[object]]:
    """`xyz` and `rpy` of the element's `<origin>`, as it writes them, unless they are zero."""
    origin = parent.find("origin")
    turn = floats(origin, "rpy", 0, 0, 0)
    if origin is not None and "quat_xyzw" in origin.attrib:
        turn = Pose(reader.origin(parent, "")[:3, :3]).as_rpy().tolist()
    stated: dict[str, list[object]] = {
        "xyz": [value if round(value, _PLACES) else 0 for value in floats(origin, "xyz", 0, 0, 0)],
        "rpy": [angle(value) if round(value, _PLACES) else 0 for value in turn],
    }
    return {key: values for key, values in stated.items() if any(values)}


class ShapeConverter:
    """Gathers `materials`, the mesh `files` to copy, and what was `left_out`, by the reason."""

    def __init__(self, urdf: Path, root: Element, packages: Mapping[str, Path]) -> None:
        self._folder = urdf.parent
        self._finder = MeshFinder(urdf, packages)
        self.reader = ElementReader(self._finder, root.get("version", "1.0"))
        self.materials: dict[str, list[float]] = {}
        self.files: dict[str, bytes] = {}
        self.left_out: dict[str, dict[str, None]] = {}
        self._copies: dict[Path, str | None] = {}
        self._stems: set[str] = set()
        # A material may be defined at the top, or in any visual before or after those that use it.
        for material in root.xpath("material[color]") + root.xpath("link/visual/material[color]"):
            if (name := material.get("name", "")).strip() and (color := self._color(material)):
                self.materials.setdefault(name, color)

    def leave_out(self, reason: str, name: str) -> None:
        self.left_out.setdefault(reason, {})[name] = None

    def _color(self, material: Element) -> list[float] | None:
        rgba = self.reader.numbers(material.find("color"), "rgba", "", -1, -1, -1, -1).tolist()
        return rgba if all(0 <= channel <= 1 for channel in rgba) else None

    def _material(self, visual: Element, link: str) -> Entry:
        material = visual.find("material")
        if material is None:
            return {}
        name = material.get("name", "")
        color = self._color(material) or self.materials.get(name)
        if color is None:
            self.leave_out("materials without a colour of four numbers from 0 to 1", name or f"on {link}")
            return {}
        if self.materials.get(name) != color:  # exporters leave the name empty, or give all colours the same one
            taken = {each.casefold() for each in self.materials}
            same = (each for each, known in self.materials.items() if known == color)
            name = next(same, None) or unused(name.strip() or link, taken)
            self.materials[name] = color
        return {"material": name}

    def _copy(self, file: Path) -> str | None:
        try:
            read_mesh(file)
        except InputError as error:
            self.leave_out("meshes that cannot be read", str(error))
            return None
        ending = "".join(file.suffixes[-2:]) if file.suffix.lower() == ".gz" else file.suffix
        name = f"meshes/{unused(plain_word(file.name.removesuffix(ending), 'mesh'), self._stems)}{ending}"
        self.files[name] = file.read_bytes()
        if file.suffix.lower() in (".dae", ".glb"):
            self.leave_out("the colours inside these meshes", file.name)
        return name

    def _locate(self, written: str) -> Path | None:
        file = self._finder.locate(written)
        if (file is None or not is_file(file)) and written.startswith(PACKAGE):
            # Exporters for PyBullet and from Onshape put `package://` before a path that starts beside the URDF.
            beside = self._folder / written.removeprefix(PACKAGE).lstrip("/")
            return beside if is_file(beside) else file
        return file

    def _mesh(self, form: Element) -> Entry | None:
        written = form.get("filename", "")
        file = self._locate(written)
        if file is None and written.startswith(PACKAGE):
            package = written.removeprefix(PACKAGE).partition("/")[0]
            self.leave_out(f"meshes that were not found; give --package {package}=DIR", written.rpartition("/")[2])
            return None
        if file is None or not is_file(file):
            self.leave_out("meshes that were not found", written)
            return None
        if file not in self._copies:
            self._copies[file] = self._copy(file)
        if self._copies[file] is None:
            return None
        scale, unit = floats(form, "scale", 1, 1, 1), "m"
        if all(abs(factor) == 0.001 for factor in scale):
            scale, unit = [factor / abs(factor) for factor in scale], "mm"
        return {"mesh": self._copies[file], "unit": unit} | ({} if scale == [1, 1, 1] else {"scale": scale})

    def _form(self, element: Element, link: str) -> Entry | None:
        form = next(iter(element.xpath("geometry/*")), None)
        sizes = () if form is None else (size for key in _SIZES for size in floats(form, key))
        if form is None or any(size <= 0 for size in sizes) or not all(floats(form, "scale")):
            self.leave_out("shapes without a size, on", link)
            return None
        match form.tag:
            case "mesh":
                return self._mesh(form)
            case "box":
                return {"box": floats(form, "size")}
            case "sphere":
                return {"sphere": floats(form, "radius")[0]}
            case "cylinder":
                return {"cylinder": {key: floats(form, key)[0] for key in ("radius", "length")}}
        self.leave_out(f"<{form.tag}> shapes, on", link)
        return None

    def shapes(self, link: Element, tag: str) -> list[Entry]:
        """The link's `visual` or `collision` elements."""
        name, found = link.get("name"), []
        for element in link.iterchildren(tag):
            if form := self._form(element, name):
                looks = self._material(element, name) if tag == "visual" else {}
                found.append({**form, **placement(element, self.reader), **looks})
        return found
