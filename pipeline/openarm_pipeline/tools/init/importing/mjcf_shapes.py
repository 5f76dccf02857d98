"""An MJCF's geoms, sites and cameras as a description's."""

import contextlib
import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import mujoco
import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.emit.numbers import numbers
from openarm_pipeline.geometry.mesh_file import read_welded
from openarm_pipeline.tools.init.importing.assets import Assets, mesh_entry
from openarm_pipeline.tools.init.importing.draft import Draft, Entry, computed_placement, coordinates, tidy
from openarm_pipeline.tools.init.importing.mjcf_extras import Extras, references
from openarm_pipeline.tools.init.importing.mjcf_source import MjcfSource, class_word
from openarm_pipeline.tools.init.starter import unused
from openarm_pipeline.tools.pieces import pose_from_matrix
from openarm_validation.model.kinematics import rotation_from_wxyz
from openarm_validation.model.robot import SCENERY, WORLD, Shape

_DESCRIBED = {"name", "type", "size", "pos", "quat", "fromto", "mesh", "fitscale", "material", "rgba", "group"}
_DESCRIBED |= {"mass", "density", "shellinertia", "friction", "condim", "priority", "solref", "contype", "conaffinity"}
_MATERIAL_KEYS = {"name", "rgba", "texture"}
_SHOWN_GROUPS = 3  # by MuJoCo's viewer, at first
_GREY = [0.5, 0.5, 0.5, 1.0]  # a geom of this colour takes its material's
_FRICTION, _SOLREF = [1.0, 0.005, 0.0001], [0.02, 1.0]  # the defaults
_MOST_PRIORITY = 1000
_SCENE_NAMES = ("floor", "scene_floor")


def _placed(element: Any) -> Entry:
    return computed_placement(Pose(rotation_from_wxyz(element.quat), element.pos))


def _rgba(channels: Any) -> list[float]:
    return [round(float(channel), 6) for channel in np.clip(channels, 0, 1)]


def _bounds(points: Array) -> Array:
    return np.array([points.min(axis=0), points.max(axis=0)])


class ShapeReader:
    def __init__(self, source: MjcfSource, draft: Draft, extras: Extras, keep_masks: bool) -> None:
        self._source, self._model, self._draft, self._extras = source, source.compiled, draft, extras
        self._keep_masks, self._assets = keep_masks, Assets(draft)
        self._meshes: dict[int, Entry | None] = {}
        self._materials: dict[tuple[object, ...], str] = {}
        self._named = {
            name for e in source.saved.xpath("tendon | sensor") for kind, name in references(e) if kind == "geom"
        }
        shown = [i for i, shape in enumerate(source.model.shapes) if self._is_shown(i) and shape.link != WORLD]
        self._show_all = not shown

    def _is_shown(self, index: int) -> bool:
        return bool(self._model.geom_group[index] < _SHOWN_GROUPS and self._model.geom_rgba[index, 3] > 0)

    def _copied(self, shape: Shape, vertices: Array) -> Entry | None:
        """The file itself, if MuJoCo makes the same of it as we do."""
        if shape.file:
            with contextlib.suppress(InputError):
                mesh = read_welded(shape.file)
                ours, theirs = _bounds(mesh.vertices * shape.size), _bounds(vertices)
                whole = not any(f.subject == shape.mesh for f in self._source.original.findings)
                if whole and np.allclose(ours, theirs, rtol=0, atol=1e-6 * np.abs(theirs).max()):
                    return mesh_entry(self._assets.copy(shape.file, mesh), shape.size.tolist())
        return None

    def _mesh(self, index: int, shape: Shape) -> Entry | None:
        if shape.vertices is None:
            self._draft.notes.leave_out("meshes that were not found", str(shape.mesh))
            return None
        mesh = self._model.mesh(index)
        if "maxhullvert" in self._source.elements["mesh", mesh.name].attrib:
            self._draft.notes.leave_out("`maxhullvert`, on the meshes", mesh.name)
        if entry := self._copied(shape, shape.vertices):
            return entry
        self._draft.notes.add("these meshes are written as OBJ, as MuJoCo compiles them", mesh.name)
        faces = self._model.mesh_face[mesh.faceadr[0] :][: mesh.facenum[0]].astype(np.int64)
        return mesh_entry(self._assets.write(mesh.name, Mesh(shape.vertices, faces)), [1, 1, 1])

    @cached_property
    def _unit_sphere(self) -> Entry:
        import trimesh

        ball = trimesh.creation.icosphere(3)
        mesh = Mesh(np.array(ball.vertices), np.array(ball.faces, dtype=np.int64))
        return mesh_entry(self._assets.write("unit_sphere", mesh), [1, 1, 1])

    def _form(self, index: int, shape: Shape) -> Entry | None:
        match shape.kind:
            case "box":
                return {"box": coordinates(2 * shape.size)}
            case "sphere":
                return {"sphere": tidy(shape.size[0])}
            case "cylinder" | "capsule":
                return {shape.kind: {"radius": tidy(shape.size[0]), "length": tidy(2 * shape.size[1])}}
            case "ellipsoid":
                self._draft.notes.add("ellipsoids are meshes, up to 0.5 % smaller, on", shape.link)
                return self._unit_sphere | {"scale": coordinates(shape.size)}
            case "mesh":
                if (mesh := int(self._model.geom_dataid[index])) not in self._meshes:
                    self._meshes[mesh] = self._mesh(mesh, shape)
                return self._meshes[mesh]
        what = "the scenery" if shape.kind in SCENERY else f"{shape.kind} geoms"
        self._draft.notes.leave_out(what, f"a {shape.kind}" if shape.name in self._source.invented else shape.name)
        return None

    def _material(self, index: int, link: str) -> str:
        model, color = self._model, _rgba(self._model.geom_rgba[index])
        key = (int(model.geom_matid[index]), *color)
        if key not in self._materials:
            wish, material = link, model.mat(key[0]) if key[0] >= 0 else None
            if material and color == _GREY:
                wish, color = material.name, _rgba(material.rgba)
            if material and (texture := material.texid[int(mujoco.mjtTextureRole.mjTEXROLE_RGB)]) >= 0:
                channels, count = model.tex_nchannel[texture], model.tex_width[texture] * model.tex_height[texture]
                pixels = model.tex_data[model.tex_adr[texture] :][: count * channels]
                mean = pixels.reshape(count, channels).mean(axis=0)[:3] / 255
                color = _rgba([*np.round(color[:3] * mean, 3), color[3]])
                self._draft.notes.leave_out("textures, for their mean colour, of the materials", material.name)
            if material and set(self._source.elements["material", material.name].attrib) - _MATERIAL_KEYS:
                self._draft.notes.leave_out("all but the colour of the materials", material.name)
            self._materials[key] = self._assets.material(f"{wish}_2" if wish in _SCENE_NAMES else wish, color)
        return self._materials[key]

    def _contact(self, geom: Any, changes: dict[str, str]) -> Entry:
        """Adds to `changes` what a contact setting cannot say."""
        friction, solref, condim = geom.friction.tolist(), geom.solref.tolist(), int(geom.condim[0])
        used = {1: 1, 3: 1, 4: 2, 6: 3}[condim]
        active = zip(("friction", "torsion", "rolling")[:used], friction, strict=False)
        contact: Entry = {key: max(value, mujoco.mjMINMU) for key, value in active if (key, value) != ("friction", 1)}
        changes |= {"condim": "1"} if condim == 1 else {}
        if friction[used:] != _FRICTION[used:]:
            self._draft.notes.leave_out("torsional and rolling friction that the geom's own `condim` does not use")
        if solref[0] < 2 * self._model.opt.timestep or solref[1] <= 0:
            changes |= {} if solref == _SOLREF else {"solref": numbers(solref)}
        elif solref != _SOLREF:
            contact |= {"time_constant": solref[0], "damping_ratio": solref[1]}
        if 0 < (priority := int(geom.priority[0])) <= _MOST_PRIORITY:
            contact["priority"] = priority
        elif priority:
            changes["priority"] = str(priority)
        if not contact:
            return {}
        known = self._draft.contacts
        wish = class_word(self._source.spec.geom(geom.name), "surface")
        name = next((n for n in known if known[n] == contact), None) or unused(wish, {n.casefold() for n in known})
        known[name] = contact
        return {"contact": name}

    def _collision(self, index: int, shape: Shape) -> Entry:
        geom, stated = self._model.geom(index), self._source.elements["geom", shape.name].attrib
        changes = {key: value for key, value in stated.items() if key not in _DESCRIBED}
        if self._keep_masks:
            changes |= {key: stated[key] for key in ("contype", "conaffinity") if stated.get(key, "1") != "1"}
        entry, name = self._contact(geom, changes), f"{shape.name}_2" if shape.name in _SCENE_NAMES else shape.name
        # The build finds a geom by its name, also one of the world's, which goes to a link of its own.
        self._extras.change(shape.link, "geom", name, changes)
        self._extras.present.add(("geom", name))
        return entry | ({"name": name} if changes or name not in self._source.invented else {})

    def add_geoms(self) -> None:
        for index, shape in enumerate(self._source.model.shapes):
            link, element = self._draft.links[shape.link], self._source.elements["geom", shape.name]
            needed = shape.name in self._named or "fluidshape" in element.attrib
            if needed and not shape.collides and shape.kind in ("box", "sphere", "cylinder", "capsule", "ellipsoid"):
                geom = self._model.geom(index)
                more = {"size": numbers(shape.size), "group": "4"}
                element.attrib.pop("mesh", None)
                self._extras.keep(
                    shape.link, element, geom.pos, geom.quat, "geoms that neither show nor collide", **more
                )
            shown = self._show_all or self._is_shown(index)
            if not (shown or shape.collides):
                if ("geom", shape.name) not in self._extras.present:
                    self._draft.notes.leave_out("geoms that neither show nor collide, on", shape.link)
            elif form := self._form(index, shape):
                form = form | computed_placement(pose_from_matrix(shape.X_LS))
                link.visuals += [form | {"material": self._material(index, shape.link)}] if shown else []
                link.collisions += [form | self._collision(index, shape)] if shape.collides else []

    def add_sites(self) -> None:
        for site in map(self._model.site, range(self._model.nsite)):
            body, element = self._model.body(site.bodyid[0]).name, self._source.elements["site", site.name]
            if body == WORLD or site.name in self._source.invented or not 0 <= site.group[0] <= 5:
                self._extras.keep(body, element, site.pos, site.quat, "sites", size=numbers(site.size))
                continue
            looks: Entry = {"size": tidy(site.size[0]), "color": _rgba(site.rgba), "group": int(site.group[0])}
            plain: Mapping[str, object] = {"size": 0.01, "color": _GREY, "group": 0}
            self._draft.links[body].sites[site.name] = _placed(site) | {k: v for k, v in looks.items() if v != plain[k]}
            if (kind := element.get("type", "sphere")) != "sphere":
                self._extras.change(body, "site", site.name, {"type": kind, "size": numbers(site.size)})
            self._extras.present.add(("site", site.name))

    def add_cameras(self) -> None:
        """One without a resolution, or that does not move with its body, is no sensor of the robot."""
        for index in range(self._model.ncam):
            camera, pixels = self._model.cam(index), self._model.cam_resolution[index].tolist()
            body, element = self._model.body(camera.bodyid[0]).name, self._source.elements["camera", camera.name]
            if body == WORLD or min(pixels) < 2 or set(element.attrib) - {"name", "pos", "quat", "fovy", "resolution"}:
                self._extras.keep(body, element, camera.pos, camera.quat, "cameras")
            else:
                optics = {"fovy": math.radians(camera.fovy[0]), "resolution": pixels}
                self._draft.links[body].cameras[camera.name] = _placed(camera) | optics
                self._extras.present.add(("camera", camera.name))
