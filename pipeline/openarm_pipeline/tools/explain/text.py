"""An explanation for the terminal."""

from collections.abc import Iterator

from openarm_pipeline.base.spatial import TENSOR_KEYS
from openarm_pipeline.emit.numbers import fixed
from openarm_pipeline.tools.explain.values import (
    BodyExplanation,
    Explanation,
    GripperExplanation,
    GroupSum,
    PartShare,
    Term,
)
from openarm_validation.text.tables import columns
from openarm_validation.text.wording import counted, listed, printable


def _part(part: PartShare, body: BodyExplanation) -> list[str]:
    density = "" if part.implied_density is None else fixed(part.implied_density, 0)
    usual = "" if part.material_density is None else f"{part.material} {part.material_density:g}"
    return [
        part.name
        + (f" ×{part.count}" if part.count > 1 else "")
        + (f" ({part.fraction:g} of it)" * (part.fraction < 1)),
        fixed(part.mass * 1e3, 3),
        "" if part.mass_uncertainty is None else fixed(part.mass_uncertainty * 1e3, 2),
        fixed(100 * part.mass / body.mass, 1) if body.mass else "",
        fixed(100 * part.inertia_share, 1),
        density,
        usual,
        part.origin,
        ", ".join(part.decided_by) or "".join(f"(within {row})" for row in part.held_by[:1]),
    ]


def _term(term: Term) -> str:
    size = f"{abs(term.factor):.4g}"
    return f"{'−' if term.factor < 0 else '+'} {f'{size} × ' * (size != '1')}{term.name} {term.mass * 1e3:.6g} g"


def _group(group: GroupSum) -> str:
    terms = [_term(term) for term in sorted(group.readings, key=lambda term: -term.factor * term.mass)]
    if group.fixed:
        total = sum(term.factor * term.mass for term in group.fixed)
        terms.append(
            f"{'−' if total < 0 else '+'} {abs(total) * 1e3:.3f} g of {listed((t.name for t in group.fixed), 4)}"
        )
    return (
        f"The group {group.name} ({listed(group.members)}) weighs {group.mass * 1e3:.3f} g, {group.scale:.4g} times "
        f"its prior:\n  {' '.join(terms).removeprefix('+ ')}"
    )


def _body(body: BodyExplanation) -> Iterator[str]:
    name = body.name if body.name == body.link else f"{body.name} ({body.link})"
    sigma = "" if body.mass_uncertainty is None else f" ± {body.mass_uncertainty * 1e3:.2f}"
    yield f"{name}: {body.mass * 1e3:.3f}{sigma} g" + f" in {counted(len(body.parts), 'part')}" * (len(body.parts) > 1)
    if body.parts:
        entries = ", ".join(f"{key} {fixed(v * 1e6, 3)}" for key, v in zip(TENSOR_KEYS, body.tensor, strict=True))
        yield f"COM, mm: {' '.join(fixed(value * 1e3, 3) for value in body.com)}\nTensor about it, kg·mm²: {entries}"
        header = ["Part", "Mass, g", "± g", "Mass, %", "Inertia, %", "kg/m³", "Material", "Origin", "Weighing"]
        yield columns(header, (_part(part, body) for part in body.parts), "<>>>>><<<")
    if body.weighings:
        rows = (
            [row.name, f"{row.mass * 1e3:.6g} ± {row.uncertainty * 1e3:.3g}", fixed(row.residual * 1e3, 3), row.where]
            for row in body.weighings
        )
        yield columns(["Weighing", "Reading, g", "Residual, g", "Row"], rows, "<>><")
    yield "\n".join(map(_group, body.groups))
    yield "\n".join([*(f"Source of {part.name}: {part.source}" for part in body.parts if part.source), *body.notes])


def _gripper(gripper: GripperExplanation) -> Iterator[str]:
    yield f"gripper: {gripper.summary}"
    yield f"  {gripper.equation}"
    yield columns(["Quantity", "Arithmetic", "Result", "In the models"], gripper.arithmetic, "<<<>")


def as_text(explanation: Explanation) -> str:
    body = _body(explanation.body) if explanation.body else ()
    gripper = _gripper(explanation.gripper) if explanation.gripper else ()
    return printable("\n\n".join(filter(None, [*body, *gripper])))
