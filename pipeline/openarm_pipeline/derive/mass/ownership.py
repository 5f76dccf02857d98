"""Give every CAD part to exactly one owner, and express it in the frames of its links."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from openarm_pipeline.base.spatial import SpatialInertia
from openarm_pipeline.derive.cad_frames import OpenCad, cad_of, link_in_cad, path_list, selected
from openarm_pipeline.description import Description
from openarm_pipeline.description.parts import PartSpec, Selector
from openarm_pipeline.description.yaml_file import Key
from openarm_pipeline.geometry import Part


@dataclass(frozen=True)
class PlacedPart:
    """One entry of the description's `parts`, before it has a mass."""

    spec: PartSpec
    pieces: tuple[Part, ...]
    """Its CAD parts; none for a stated inertial."""
    shares: Mapping[str, SpatialInertia]
    """For each of its links, that link's share of 1 kg of it, in the link's frame."""

    @property
    def volume(self) -> float:
        return sum(piece.unit_inertia.mass for piece in self.pieces)

    @property
    def count(self) -> int:
        return len(self.pieces) or 1


def _claims(d: Description, cads: Mapping[str, OpenCad]) -> Iterator[tuple[Key, OpenCad, Selector]]:
    for name, part in d.parts.items():
        if part.select:
            yield ("parts", name), cad_of(cads, part), part
    for name, link in d.links.items():
        for index, visual in enumerate(link.visuals):
            if visual.parts:
                yield ("links", name, "visuals", index), cad_of(cads, visual.parts), visual.parts
    for name, cad in d.cad.items():
        for index, selector in enumerate(cad.ignore):
            yield ("cad", name, "ignore", index), cads[name], selector


def claim_parts(d: Description, cads: Mapping[str, OpenCad]) -> dict[Key, tuple[Part, ...]]:
    """The CAD parts of each selector in `parts`, `visuals` and `ignore`, by its key. Each part is in just one."""
    claimed = {}
    owners: dict[tuple[str, str], Key] = {}
    for key, cad, selector in _claims(d, cads):
        claimed[key] = selected(d, key, cad, selector)
        for part in claimed[key]:
            owner = owners.setdefault((cad.name, part.path), key)
            if owner != key and not owner[0] == key[0] == "cad":  # ignoring a part twice does no harm
                raise d.error(key, f"{part.path} already belongs to {'.'.join(map(str, owner))}")
    for name, cad in cads.items():
        if stray := [part for part in cad.table.parts if (name, part.path) not in owners]:
            message = f"no rule takes these parts; add them to `parts`, to a link's `visuals`, or to cad.{name}.ignore:"
            raise d.error(("cad", name), message + path_list(stray))
    return claimed


def _unit_mass(spec: PartSpec, pieces: tuple[Part, ...]) -> SpatialInertia:
    """1 kg of the pieces, in the file's axes: the same mass in each for `mass_each`, else the same density."""
    shapes = [piece.unit_inertia for piece in pieces]
    whole = SpatialInertia.from_sum(shape.scaled(1 / shape.mass) if spec.mass_each else shape for shape in shapes)
    return whole.scaled(1 / whole.mass)


def place_parts(
    d: Description, cads: Mapping[str, OpenCad], claimed: Mapping[Key, tuple[Part, ...]]
) -> dict[str, PlacedPart]:
    placed = {}
    for name, spec in d.parts.items():
        if spec.inertial:
            shares = dict.fromkeys(spec.link, spec.inertial.inertia.scaled(1 / spec.inertial.mass))
            placed[name] = PlacedPart(spec, (), shares)
            continue
        key = ("parts", name)
        I_C = _unit_mass(spec, claimed[key])
        X_CL = {link: link_in_cad(d, key, cad_of(cads, spec), link) for link in spec.link}
        shares = {link: I_C.scaled(share).transformed(X_CL[link].inverse()) for link, share in spec.link.items()}
        placed[name] = PlacedPart(spec, claimed[key], shares)
    return placed
