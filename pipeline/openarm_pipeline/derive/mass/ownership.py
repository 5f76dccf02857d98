"""Give every CAD part to exactly one owner, and express it in the frames of its links."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from openarm_pipeline.base.spatial import Pose, SpatialInertia
from openarm_pipeline.derive.cad_frames import OpenCad, cad_of, link_in_cad, path_list, selected
from openarm_pipeline.derive.mass.solids import Piece, line_inertia, print_settings
from openarm_pipeline.description import Description
from openarm_pipeline.description.parts import PartSpec, Selector
from openarm_pipeline.description.yaml_file import Key
from openarm_pipeline.geometry import Part


@dataclass(frozen=True)
class PlacedPart:
    """One entry of the description's `parts`, before it has a mass."""

    spec: PartSpec
    pieces: tuple[Piece, ...]
    """Its solids; none for a stated inertial, a line or a point."""
    volume: float
    """Of its material, so without the air in a print."""
    shares: Mapping[str, SpatialInertia]
    """For each of its links, that link's share of 1 kg of it, in the link's frame."""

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


def _unit_mass(spec: PartSpec, shapes: list[SpatialInertia]) -> SpatialInertia:
    """1 kg of the pieces: the same mass in each for `mass_each`, else the same density."""
    whole = SpatialInertia.from_sum(shape.scaled(1 / shape.mass) if spec.mass_each else shape for shape in shapes)
    return whole.scaled(1 / whole.mass)


def _placed(d: Description, name: str, cads: Mapping[str, OpenCad], pieces: Sequence[Piece]) -> PlacedPart:
    spec = d.parts[name]
    if not pieces:
        whole = spec.inertial.inertia.scaled(1 / spec.inertial.mass) if spec.inertial else line_inertia(spec.points)
        return PlacedPart(spec, (), 0.0, dict.fromkeys(spec.link, whole))
    shapes = [piece.material(print_settings(d, spec)[1]) for piece in pieces]
    I_C = _unit_mass(spec, shapes)
    X_CL = {
        link: link_in_cad(d, ("parts", name), cad_of(cads, spec), link) if spec.select else Pose() for link in spec.link
    }
    shares = {link: I_C.scaled(share).transformed(X_CL[link].inverse()) for link, share in spec.link.items()}
    return PlacedPart(spec, tuple(pieces), sum(shape.mass for shape in shapes), shares)


def place_parts(
    d: Description, cads: Mapping[str, OpenCad], pieces: Mapping[str, Sequence[Piece]]
) -> dict[str, PlacedPart]:
    return {name: _placed(d, name, cads, pieces.get(name, ())) for name in d.parts}
