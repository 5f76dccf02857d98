"""The page's sections below the viewer."""

from collections.abc import Iterator
from dataclasses import dataclass

from lxml import html
from markdown_it import MarkdownIt

from openarm_pipeline.building.distance import Distance
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.derive.gripper.servo import Gripper
from openarm_pipeline.tools.diff.markdown import as_markdown
from openarm_pipeline.tools.diff.values import RobotDiff
from openarm_pipeline.tools.report.charts import chart, force_curves, jacobian_curves, opening_curves
from openarm_pipeline.tools.report.flow import connected, flow_diagram, part_flows
from openarm_pipeline.tools.report.markup import Child, grams, legend, node, note, scrolling, table
from openarm_validation.results.values import GateReport
from openarm_validation.text.wording import counted
from openarm_validation.text.xmlfile import Element

_ORIGINS = {
    "weighed": "weighed alone",
    "fitted": "fitted to the weighings",
    "density": "density × volume",
    "datasheet": "datasheet",
    "stated": "stated",
}


@dataclass(frozen=True)
class Section:
    """`summary` stands in the page's head, as a link to the section."""

    title: str
    summary: Child
    content: list[Child]


def changes_section(diff: RobotDiff, notes: list[Child]) -> Section:
    """What `diff` prints, so that the page and the pull request say the same."""
    markdown = MarkdownIt("zero").enable(
        ["table", "heading", "blockquote", "emphasis", "backticks", "escape", "entity"]
    )
    blocks = html.fragments_fromstring(markdown.render(as_markdown(diff)))
    content = [scrolling(block) if block.tag == "table" else block for block in blocks]
    inputs = counted(len(diff.inputs), "input") if diff.changed else "None"
    summary = node("span", "Names or limits", class_="bad") if diff.breaking else inputs
    return Section("Changes", node("span", summary, f" since {diff.commit[:7]}"), [*content, *notes])


def _weighings(derivation: Derivation) -> Element:
    columns = {"Weighing": "", "Reading, g": "number", "±, g": "number", "Its parts, g": "number", "Note": "text"}
    rows = (
        [row.name, grams(row.mass), f"{row.uncertainty * 1e3:.3g}", grams(row.mass - residual), row.note]
        for row, residual in zip(derivation.weighings, derivation.allocation.residuals, strict=True)
    )
    return table(columns, rows)


def _parts(derivation: Derivation) -> Element:
    columns = {"Part": "", "Pieces": "number", "Mass, g": "number", "Implied density, kg/m³": "number", "From": ""}
    masses = derivation.allocation.masses
    rows = (
        [
            name,
            str(part.count),
            grams(masses[name]),
            f"{masses[name] / part.volume:.0f}" if part.pieces else "",
            _ORIGINS[derivation.origin(name)],
        ]
        for name, part in derivation.parts.items()
    )
    return node("details", node("summary", f"All {counted(len(masses), 'part')}"), table(columns, rows))


def _bodies(derivation: Derivation) -> Element:
    columns = {"Body": "", "Mass, g": "number", "Centre of mass, mm": "number", "Principal moments, g·m²": "number"}
    rows = (
        [
            name,
            grams(body.inertia.mass),
            ", ".join(f"{round(each * 1e3, 2) + 0.0:.2f}" for each in body.inertia.com),
            ", ".join(f"{each * 1e3:.4g}" for each in body.inertia.principal_moments()),
            "a stated inertial" if body.stated else counted(len(body.pieces), "part"),
        ]
        for name, body in derivation.bodies.items()
        if body.inertia.mass
    )
    return table(columns | {"From": ""}, rows)


def _distance(distance: Distance) -> Iterator[Element]:
    (first, *figures), rows = distance.as_table()
    yield node("h3", f"Distance to {distance.name}")
    yield node("p", distance.torque_line(), class_="soft")
    if rows:
        yield table({first: "", **dict.fromkeys(figures, "number")}, rows)


def _mass_content(new: Derivation, old: Derivation | None) -> Iterator[Child]:
    yield from (note(str(warning)) for warning in new.warnings)
    if not new.parts:
        yield node("p", "Every inertial is stated in the description: there are no weighings or parts.", class_="soft")
    else:
        words = "A ribbon's width is its mass; each diagram has its own scale."
        words += " A part comes from the lightest weighing that holds it." * bool(new.weighings)
        yield node("p", words + " Signed figures are changes in grams." * bool(old), class_="soft")
        origins = set(map(new.origin, new.parts))
        yield legend((origin, words) for origin, words in _ORIGINS.items() if origin in origins)
        yield from (scrolling(flow_diagram(flows, new, old)) for flows in connected(part_flows(new)))
    if new.weighings:
        yield from (node("h3", "Weighings"), _weighings(new))
    yield from (node("h3", "Bodies, each in its own frame"), _bodies(new), _parts(new) if new.parts else None)


def mass_section(new: Derivation, old: Derivation | None, distance: Distance | None) -> Section:
    summary = f"{counted(len(new.weighings), 'weighing')}, {counted(len(new.parts), 'part')}"
    content = [*_mass_content(new, old), *(_distance(distance) if distance else ())]
    return Section("Masses", summary if new.parts else "All stated", content)


def gripper_section(new: Gripper, old: Gripper | None) -> Section:
    units, stroke = new.units, new.spec.stroke
    if new.geared:
        words = f"{new.transmission.words().dimensions} The force acts along the line between the pads' centres."
        second = chart("Opening, mm", opening_curves, new, old)
    else:
        words = (
            "The Jacobian J is a finger's travel for one radian of the motor. "
            f"It is least at {new.min_jacobian_at * 1e3:.1f} mm, {new.min_jacobian * 1e3:.2f} mm/rad, "
            f"and greatest at {new.max_jacobian_at * 1e3:.1f} mm, {new.max_jacobian * 1e3:.2f} mm/rad. "
            "A torque τ presses each jaw with τ / 2J, less friction, which is left out."
        )
        second = chart("Jacobian, mm/rad", jacobian_curves, new, old)
    charts = chart("Force on each jaw, N", force_curves, new, old), second
    servo = {
        "kp": ("Stiffness kp", units.kp),
        "kv": ("Damping kv", units.kv),
        "armature": ("Armature of each finger", units.armature),
        "force_limit": ("Force limit" + ", both fingers together" * (len(new.spec.joints) == 2), units.force),
        "speed_limit": ("Speed limit", f"{units.travel}/s"),
    }
    rows = (
        [label, f"{getattr(new.computed, key):.6g}", f"{getattr(new.written, key):.12g}", unit]
        for key, (label, unit) in servo.items()
    )
    forces = dict.fromkeys(f"{new.model_pad_force(q):.4g}" for q in (0, stroke))
    figures = table({"Figure": "", "Computed": "number", "In the models": "number", "Unit": ""}, rows)
    content = [node("p", words, class_="soft"), node("div", *charts, class_="charts"), figures]
    return Section("Gripper", f"{' to '.join(forces)} N on each jaw", content)


def validation_section(report: GateReport) -> Section:
    failed, total = sum(not check.passed for check in report.checks), counted(len(report.checks), "check")
    rows = (
        [
            node("span", "ok" if check.passed else "FAIL", class_="good" if check.passed else "bad"),
            check.name,
            "" if check.value is None else f"{check.value:.2g}",
            f"{check.limit:.2g}",
            check.detail,
        ]
        for check in sorted(report.checks, key=lambda check: check.passed)
    )
    words = "The checks of a build, run on the models that the description gives now."
    checks = table({"": "", "Check": "", "Measured": "number", "Limit": "number", "Detail": "text"}, rows)
    summary = node(
        "span", f"{failed} of {total} failed" if failed else f"{total} passed", class_="bad" if failed else "good"
    )
    return Section("Validation", summary, [node("p", words, class_="soft"), checks])
