"""What went into a build, as plain data, from which the gate works the models out a second time.

Take figures from the description, the sheet and the part table, never from a later stage: a fault in that stage would
be in both the models and their evidence. The keys are those of `openarm_validation.readers.evidence`.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from openarm_pipeline.base.spatial import TENSOR_KEYS, SpatialInertia
from openarm_pipeline.derive.assets import vendor_visuals
from openarm_pipeline.derive.cad_frames import cad_of
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.derive.mass.priors import ANY_DENSITY
from openarm_pipeline.derive.mass.solids import print_settings
from openarm_pipeline.description import Description
from openarm_pipeline.description.fields import Block
from openarm_pipeline.description.link_meshes import shapes_of

Record = dict[str, Any]

# Prose and the ways to find things in files change no figure.
_LEFT_OUT = {"source", "visuals", "footing", "mesh", "hull", "ctrl_order", "extra_mjcf", "extra_urdf", "measured"}


def _written(value: Any, keys: Iterable[str] | None = None) -> Any:
    """A piece of the description without the keys that hold their defaults."""
    if isinstance(value, Block):
        fields = type(value).model_fields
        names = (name for name in keys or fields if name not in _LEFT_OUT)
        return {name: _written(getattr(value, name)) for name in names if getattr(value, name) != fields[name].default}
    if isinstance(value, dict):
        return {key: _written(item) for key, item in value.items()}
    return [_written(item) for item in value] if isinstance(value, tuple) else value


def _piece(inertia: SpatialInertia) -> list[float]:
    return [inertia.mass, *inertia.com.tolist(), *(float(inertia.tensor[index]) for index in TENSOR_KEYS.values())]


def _part(derivation: Derivation, name: str) -> Record:
    d, spec = derivation.description, derivation.description.parts[name]
    record = {
        "allocated": derivation.allocation.masses[name],
        **_written(spec, ("link", "mass", "mass_each", "inertial", "fit", "point", "line")),
        "density": d.materials[spec.material].density if spec.material else None,
    }
    solids = derivation.parts[name].pieces
    if print_settings(d, spec)[0] and solids:
        record |= {"cores": [_piece(piece.core) for piece in solids], "infill": d.materials[str(spec.material)].infill}
    if spec.from_shapes:
        record["density"] = record["density"] or ANY_DENSITY
        record["pieces"] = [_piece(piece.solid) for piece in solids]
        record["poses"] = [_written(shape, ("xyz", "rpy")) for shape in shapes_of(d, name).values()]
    if spec.select:
        pieces = derivation.claimed["parts", name]
        record |= {"cad": cad_of(derivation.cads, spec).name, "pieces": [_piece(p.unit_inertia) for p in pieces]}
        record["drawn"] = spec.drawn and all(vendor_visuals(d, link) is None for link in spec.link)
        record["material"] = spec.material if record["drawn"] else None
    return record


def _cad(derivation: Derivation, name: str) -> Record:
    spec, frames = derivation.description.cad[name], derivation.cads[name].frames
    # A frame that is anchored on features cannot be found again without the CAD, so it goes in as it was found.
    found = {
        link: {"xyz": frames[link].position.tolist(), "rpy": frames[link].as_rpy().tolist()} for link in spec.frames
    }
    return {
        "frames": {link: found[link] if f.at or f.axes else _written(f) for link, f in spec.frames.items()},
        "saved_at": spec.saved_at,
    }


def _visual_materials(d: Description) -> Iterator[tuple[str, list[str]]]:
    for name in d.links:
        vendor = vendor_visuals(d, name)
        visuals = d.links[name].visuals if vendor is None else vendor.values()
        # A mesh in its own colours may have no face that is left for the material.
        if materials := sorted({each.material for each in visuals if each.material and not each.own_colors}):
            yield name, materials


def evidence(derivation: Derivation) -> Record:
    d, fragments = derivation.description, derivation.require_assets().fragments
    variants = {}
    for name, spec in d.all_variants().items():
        sections = {child.tag for path in spec.extra_mjcf for child in fragments[path] if isinstance(child.tag, str)}
        variants[name] = _written(spec) | {"hand_written": sorted(sections) or None}
        variants[name] |= {"hand_written_urdf": True} if spec.extra_urdf else {}
    return {
        "weighings": {
            row.name: {
                "mass": row.mass,
                "uncertainty": row.uncertainty,
                "parts": {name: "all" if count is None else count for name, count in row.parts.items()},
            }
            for row in derivation.weighings
        },
        "parts": {name: _part(derivation, name) for name in d.parts},
        "cad": {name: _cad(derivation, name) for name in d.cad},
        **_written(d, ("motors", "links", "gripper", "mirror", "exclude", "control", "simulation", "contacts")),
        "materials": {name: _written(material, ("color", "look")) for name, material in d.materials.items()},
        "visuals": dict(_visual_materials(d)),
        "variants": variants,
    }
