"""The README beside the MJCF: how each figure in the models was derived."""

from collections.abc import Iterator
from functools import partial

from openarm_pipeline.base import layout
from openarm_pipeline.base.spatial import TENSOR_KEYS
from openarm_pipeline.building.distance import Distance
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.derive.gripper.arithmetic import arithmetic
from openarm_pipeline.derive.gripper.servo import Gripper
from openarm_pipeline.derive.mass.inertia import Body
from openarm_pipeline.description import Description
from openarm_pipeline.description.fields import Block
from openarm_pipeline.description.units import Figure
from openarm_pipeline.emit.markdown import escape, table
from openarm_pipeline.emit.numbers import fixed, number
from openarm_pipeline.emit.xml import NOTICE
from openarm_pipeline.geometry.decompose import WITHIN_TOLERANCE
from openarm_pipeline.model.robot_set import RobotSet


def _files(robots: RobotSet) -> Iterator[str]:
    file = partial(layout.model_file, "mjcf")
    rows = []
    for name, robot in robots.variants.items():
        holds = f"{len(robot.moving_joints)} joints, {len(robot.actuators)} actuators"
        rows.append([file(name), holds, fixed(robot.mass, 9)])
        if exact := robots.exact_variants.get(name):
            rows.append([file(exact.name), "the same, with cranks and rods", ""])
        if simple := robots.mjx.get(name):
            rows.append([file(simple.robot.name), "the same for MJX, with few and simple collision shapes", ""])
    rows.append([layout.SCENE, f"{file(robots.scene)} on a floor", ""])
    if simple := robots.mjx.get(robots.scene):
        rows.append([layout.MJX_SCENE, f"{file(simple.robot.name)} on a floor", ""])
    if robots.exact_gripper:
        rows.append([file(robots.exact_gripper.name), "the gripper alone, with its crank and rods", ""])
    rows.append([layout.MANIFEST, "what the checks and trials need to know of the robot", ""])
    yield table(["File", "Holds", "Mass, kg"], rows)
    for other in robots.formats[1:]:
        yield f"The same robots as {other.upper()} are in `{layout.folder(other, robots.name)}/`."


def _weighings(derivation: Derivation) -> Iterator[str]:
    if not derivation.weighings:
        return
    yield "## Weighings"
    yield "Each reading is one linear equation in the scale factors of the fitted groups; all are solved together."
    rows = (
        [
            row.name,
            f"{number(row.mass * 1e3)} ± {number(row.uncertainty * 1e3)}",
            fixed(residual * 1e3, 3),
            ", ".join(name if count is None else f"{count} × {name}" for name, count in row.parts.items()),
            row.note,
        ]
        for row, residual in zip(derivation.weighings, derivation.allocation.residuals, strict=True)
    )
    yield table(["Row", "Reading, g", "Residual, g", "On the scale", "Note"], rows)


def _parts(derivation: Derivation) -> Iterator[str]:
    if not derivation.parts:
        return
    yield "## Allocation"
    rows = []
    for name, part in derivation.parts.items():
        mass, links = derivation.allocation.masses[name], part.spec.link
        shape = [fixed(part.volume * 1e9, 3), fixed(mass / part.volume, 0)] if part.pieces else ["", ""]
        deciding = ", ".join(row.name for row in derivation.deciding_weighings(name))
        origin = derivation.origin(name) + (f": {deciding}" if deciding else "")
        where = ", ".join(link if len(links) == 1 else f"{share:g} {link}" for link, share in links.items())
        rows.append([name, str(part.count), fixed(mass * 1e3, 6), *shape, origin, where])
    yield table(["Part", "Pieces", "Mass, g", "Volume, mm³", "Density, kg/m³", "From", "Link"], rows)


def _steps(name: str, body: Body, d: Description) -> Iterator[str]:
    link = d.links[name]
    if body.stated and body.pieces:
        yield "stated; its parts are not used"
    if rule := link.symmetrize:
        plane = "the COM" if rule.about == "com" else "the origin"
        yield f"averaged with its mirror image in {rule.axis}, about {plane}"
    if link.diagonal:
        key = max(("xy", "xz", "yz"), key=lambda key: abs(body.raw.tensor[TENSOR_KEYS[key]]))
        yield f"products of inertia dropped, the largest being {key} = {body.raw.tensor[TENSOR_KEYS[key]]:.3g} kg·m²"
    if link.symmetrize or link.diagonal:
        yield f"the tensor changes by {body.adjustment * 100:.3g} % (Frobenius)"


def _inertials(derivation: Derivation) -> Iterator[str]:
    d = derivation.description
    yield "## Inertials"
    yield "In each link's frame, unmirrored. Tensors are about the COM, in kg·mm², with xy = −∫xy dm."
    rows = (
        [
            name,
            "stated" if body.stated else f"{len(body.pieces)} parts",
            fixed(body.inertia.mass, 9),
            " ".join(fixed(value * 1e3, 4) for value in body.inertia.com),
            *(fixed(body.inertia.tensor[index] * 1e6, 4) for index in TENSOR_KEYS.values()),
        ]
        for name, body in derivation.bodies.items()
        if body.inertia.mass
    )
    yield table(["Link", "From", "Mass, kg", "COM, mm", *TENSOR_KEYS], rows)
    notes = [
        f"{name}: {text}." for name, body in derivation.bodies.items() if (text := "; ".join(_steps(name, body, d)))
    ]
    if derivation.mechanism:
        notes.append(derivation.mechanism.note)
    if d.mirror:
        notes.append(
            f"A mirrored arm flips {d.mirror.axis} in {', '.join(d.mirror.links)}; its other links are the same."
        )
    if notes:
        yield "\n".join(f"- {escape(note)}" for note in notes)


def gripper_arithmetic(gripper: Gripper) -> list[list[str]]:
    """Rows of quantity, arithmetic, result, and the figure in the models."""
    return [
        [name, sums, result, "" if figure is None else number(figure)]
        for name, sums, result, figure in arithmetic(gripper)
    ]


def _gripper(derivation: Derivation) -> Iterator[str]:
    if (gripper := derivation.gripper) is None:
        return
    words = gripper.transmission.words()
    checked = " These agree with the pivots in the CAD." if derivation.mechanism else ""
    yield "## Gripper"
    yield f"q is one finger's travel. {words.dimensions}{checked}"
    yield f"    {words.equation}"
    yield table(["Quantity", "Arithmetic", "Result", "In the models"], gripper_arithmetic(gripper))


def _convex_pieces(robots: RobotSet) -> Iterator[str]:
    rows = [
        [link, str(len(x.found.pieces)), *(f"{m * 1e3:.2f}" for m in (x.tolerance, x.found.distance, x.found.worst))]
        for link, shapes in robots.shapes.items()
        for x in shapes.splits
    ]
    if rows:
        yield "## Convex pieces"
        yield table(["Link", "Pieces", "Tolerance, mm", f"{WITHIN_TOLERANCE} % lie within, mm", "Farthest, mm"], rows)


def _sources(value: object, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, Block | Figure) and value.source:
        yield value.source, key or "all else"
    if isinstance(value, Block | dict):
        for name, child in dict(value).items():
            yield from _sources(child, f"{key}.{name}" if key else name)
    elif isinstance(value, tuple):
        for child in value:
            yield from _sources(child, key)


def _source_table(d: Description) -> Iterator[str]:
    users: dict[str, dict[str, None]] = {}
    for source, key in _sources(d):
        users.setdefault(source, {})[key] = None
    if users:
        yield "## Sources"
        yield table(["Source", "Of"], ([source, ", ".join(keys)] for source, keys in users.items()))


def readme_file(derivation: Derivation, robots: RobotSet, distance: Distance | None) -> bytes:
    d = derivation.description
    blocks = [f"# {escape(d.name)}", NOTICE, *([escape(d.about)] if d.about else []), *_files(robots)]
    if distance:
        blocks += [f"## Distance to {escape(distance.name)}", table(*distance.as_table()), distance.torque_line()]
    blocks += [*_weighings(derivation), *_parts(derivation), *_inertials(derivation), *_gripper(derivation)]
    blocks += _convex_pieces(robots)
    return ("\n\n".join([*blocks, *_source_table(d)]) + "\n").encode()
