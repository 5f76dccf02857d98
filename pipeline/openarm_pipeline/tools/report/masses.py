"""The page's section on masses: where each comes from, and how well it is known."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from openarm_pipeline.building.distance import Distance
from openarm_pipeline.building.generate import Generated
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.model.robot import Link, Robot
from openarm_pipeline.tools.pieces import described_links, own_inertials
from openarm_pipeline.tools.report.flow import PartFlow, connected, flow_diagram, part_flows
from openarm_pipeline.tools.report.markup import Child, Section, bar, grams, legend, node, soft, table
from openarm_pipeline.tools.uncertainty.mass_model import mass_model
from openarm_pipeline.tools.uncertainty.propagation import link_uncertainties
from openarm_pipeline.tools.uncertainty.values import BodyUncertainty
from openarm_validation.text.wording import counted, listed
from openarm_validation.text.xmlfile import Element

_ORIGINS = {
    "weighed": "weighed alone",
    "fitted": "fitted to the weighings",
    "density": "density × volume",
    "datasheet": "datasheet",
    "stated": "stated",
}


def _sigma(kilograms: float) -> Child:
    return grams(kilograms) if kilograms >= 1e-3 else f"{kilograms * 1e3:#.2g}" if kilograms else "not stated"


def _weighings(derivation: Derivation) -> Element:
    columns = {"Weighing": "", "Reading, g": "number", "±, g": "number", "Its parts, g": "number", "Note": "text"}
    rows = (
        [row.name, grams(row.mass), f"{row.uncertainty * 1e3:.3g}", grams(row.mass - residual), row.note]
        for row, residual in zip(derivation.weighings, derivation.allocation.residuals, strict=True)
    )
    return table(columns, rows)


def _weighed_in(derivation: Derivation, flow: PartFlow) -> str:
    """The rows that decide a part's mass, else the lightest that had it on the scale."""
    holding = (f"within {derivation.weighings[index].name}" for index in flow.sources if index is not None)
    return listed(row.name for row in derivation.deciding_weighings(flow.name)) or next(holding, "")


def _parts(derivation: Derivation, flows: Sequence[PartFlow]) -> Element:
    model = mass_model(derivation)
    sigmas = np.linalg.norm(model.sources()[1], axis=1)
    columns = {"Part": "", "Body": "", "Mass, g": "number", "±, g": "number", "Of the body, %": "number"}
    columns |= {"Density, kg/m³": "number", "From": "", "Weighing": ""}
    rows = []
    for body_name, body in derivation.bodies.items():
        for flow in sorted((f for f in flows if body_name in f.bodies), key=lambda f: -f.bodies[body_name]):
            part, mass = derivation.parts[flow.name], flow.bodies[body_name]
            shared = f" ({mass / flow.mass:.3g} of it)" * (len(flow.bodies) > 1)
            rows.append(
                [
                    flow.name + f" ×{part.count}" * (part.count > 1) + shared,
                    body_name,
                    grams(mass),
                    _sigma(sigmas[model.components["part", flow.name]] * mass / flow.mass),
                    "not used" if body.stated else f"{100 * mass / body.inertia.mass:.1f}",
                    f"{flow.mass / part.volume:.0f}" if part.pieces else "",
                    _ORIGINS[derivation.origin(flow.name)],
                    _weighed_in(derivation, flow),
                ]
            )
    return node("details", node("summary", f"All {counted(len(flows), 'part')}"), table(columns, rows), id="parts")


def _body(name: str, link: Link, known: BodyUncertainty, origin: str) -> list[Child]:
    com = max(known.com_uncertainty)
    return [
        name,
        grams(known.mass),
        _sigma(known.mass_uncertainty),
        ", ".join(f"{each * 1e3:z.2f}" for each in known.com),
        f"{com * 1e3:#.2g}" if com else "",
        ", ".join(f"{each * 1e3:.4g}" for each in link.inertia.principal_moments()),
        f"{100 * known.relative_tensor_uncertainty:.2f}" if any(known.tensor_uncertainty) else "",
        origin,
    ]


def _bodies(derivation: Derivation, robots: Mapping[str, Robot]) -> Element:
    columns = {"Body": "", "Mass, g": "number", "±, g": "number", "Centre of mass, mm": "number", "±, mm": "number"}
    columns |= {"Principal moments, g·m²": "number", "Tensor ±, %": "number", "From": ""}
    rows, links = [], described_links(derivation)
    for name, known in link_uncertainties(derivation, links.values()).items():
        body = derivation.bodies[name]
        origin = "a stated inertial" if body.stated else counted(len(body.pieces), "part")
        rows.append(_body(name, links[name], known, origin))
    for variant, robot in robots.items():
        if own := own_inertials(derivation.description.all_variants()[variant]):
            links = {link.name: link for link in robot.links if link.name in own}
            found = link_uncertainties(derivation, links.values(), own).items()
            rows += (_body(name, links[name], known, f"its mount in {variant}") for name, known in found)
    return table(columns, rows)


def _bars(derivation: Derivation, flows: Sequence[PartFlow]) -> Iterator[Element]:
    """What the diagram says, for a screen that is too narrow for it."""
    for name, body in derivation.bodies.items():
        own = sorted((flow for flow in flows if name in flow.bodies), key=lambda flow: -flow.bodies[name])
        total = sum(flow.bodies[name] for flow in own)
        if own:
            yield node("h3", f"{name}, {grams(total)} g" + "; a stated inertial is used instead" * body.stated)
        for flow in own:
            weighed = node("small", _weighed_in(derivation, flow), class_="soft")
            words = node("span", f"{flow.name} ", weighed), node("span", f"{grams(flow.bodies[name])} g")
            yield node("div", *words, bar(flow.bodies[name] / total), class_=derivation.origin(flow.name))


def _distance(distance: Distance) -> Iterator[Element]:
    (first, *figures), rows = distance.as_table()
    yield node("h3", f"Distance to {distance.name}")
    yield soft(distance.torque_line())
    if rows:
        yield table({first: "", **dict.fromkeys(figures, "number")}, rows)


def _flow(new: Derivation, old: Derivation | None, flows: Sequence[PartFlow]) -> Iterator[Element]:
    origins = set(map(new.origin, new.parts))
    yield legend((origin, words) for origin, words in _ORIGINS.items() if origin in origins)
    words = "A ribbon's width is its mass; each diagram has its own scale."
    words += " A part comes from the lightest weighing that holds it." * bool(new.weighings)
    words += " Signed figures are changes in grams." * bool(old)
    yield node("div", soft(words), *(flow_diagram(group, new, old) for group in connected(flows)), class_="diagrams")
    yield node("div", soft("A bar is a part's share of its body."), *_bars(new, flows), class_="bars")


def mass_section(generated: Generated, old: Derivation | None) -> Section:
    new, robots, distance = generated.derivation, generated.robots.variants, generated.distance
    flows, stated = part_flows(new), "Every inertial is stated in the description: there are no weighings or parts."
    content: list[Child] = [*_flow(new, old, flows)] if flows else [soft(stated)]
    if new.weighings:
        content += [node("h3", "Weighings"), _weighings(new)]
    words = (
        "± is one standard uncertainty, for the centre of mass along its worst axis. It counts only the figures that "
        "state one, so it is a lower bound: "
    )
    content += [
        node("h3", "Bodies, each in its own frame"),
        node("p", words, node("a", "see what it leaves out", href="#uncertainty"), ".", class_="soft"),
        _bodies(new, robots),
        _parts(new, flows) if flows else None,
        *(_distance(distance) if distance else ()),
    ]
    summary = f"{counted(len(new.weighings), 'weighing')}, {counted(len(flows), 'part')}"
    return Section("Masses", summary if flows else "All stated", content)
