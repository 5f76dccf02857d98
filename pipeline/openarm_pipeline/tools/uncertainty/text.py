"""An uncertainty in sentences and tables, for the terminal and the report page."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from openarm_pipeline.emit.numbers import fixed
from openarm_pipeline.tools.uncertainty.mass_model import own_name
from openarm_pipeline.tools.uncertainty.values import Source, Uncertainty
from openarm_validation.text.tables import columns
from openarm_validation.text.wording import listed, printable

_WIDTH = 110
_LEAST_SHARE = 0.001


class Table(NamedTuple):
    header: Sequence[str]
    rows: Iterable[Sequence[str]]
    align: str


def _wrapped(text: str, bullet: str = "") -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=bullet, subsequent_indent=" " * len(bullet))


def _bodies(result: Uncertainty) -> Table:
    """Copies of a link share a row, mirrored or not, unless a mount states an inertial of its own."""
    components = {each.name for each in result.lumps}
    apart = {body.link for body in result.bodies if own_name(body.name) in components}
    named = {body.name if body.link in apart else body.link: body for body in result.bodies}
    rows = [
        [
            name,
            fixed(body.mass * 1e3, 2),
            fixed(body.mass_uncertainty * 1e3, 2),
            " ".join(fixed(value * 1e3, 3) for value in body.com_uncertainty),
            fixed(100 * body.relative_tensor_uncertainty, 2),
        ]
        for name, body in named.items()
        if any(map(any, body.sensitivities))
    ]
    rows.append(["whole robot", fixed(result.mass * 1e3, 2), fixed(result.mass_uncertainty * 1e3, 2), "", ""])
    return Table(["Link", "Mass, g", "± g", "COM ± mm, x y z", "Tensor ± %"], rows, "<>>>>")


def _source(source: Source) -> list[str]:
    factor, unit = (1, "kg/m³") if source.kind == "density" else (1e3, "g")
    figure = f"{source.value * factor:.6g} ± {source.uncertainty * factor:.3g} {unit}"
    return [f"{source.kind} {source.name}", figure + " (assumed)" * source.assumed]


def torque_blocks(result: Uncertainty) -> Iterator[str | Table]:
    unit = result.torque_unit
    rows = ([t.joint, f"{t.rms:.5f}", f"{t.largest:.5f}", t.unit] for t in result.torques)
    yield Table([f"Gravity torque, {result.poses} random poses", "± RMS", "± largest", "Unit"], rows, "<>><")
    ranked = sorted(zip(result.sources, result.torque_shares, strict=True), key=lambda pair: -pair[1])
    shares = ([*_source(source), f"{share * 100:.1f}"] for source, share in ranked if share >= _LEAST_SHARE)
    yield f"Overall ± {result.torque_uncertainty:.3g} {unit} (RMS over poses and joints). It comes from:"
    yield Table(["Source", "Figure", "% of the variance"], shares, "<<>")
    scale = f"a scale of ± {result.scale_uncertainty * 1e3:g} g"
    if not result.weigh_next:
        yield f"No further weighing on {scale} would lessen it by 1 %."
        return
    yield f"Weigh next, in this order, on {scale}:"
    steps = (
        [f"{number}. {step.what}", fixed(step.mass * 1e3, 1), f"{step.after:.5f}", f"{step.alone:.5f}"]
        for number, step in enumerate(result.weigh_next, 1)
    )
    yield Table(["On the scale", "About, g", f"Leaves ± {unit}", "Alone"], steps, "<>>>")
    yield "A new row changes only parts that have `fit`. For a link with a stated inertial, restate its mass."


def left_out(result: Uncertainty) -> Iterator[str]:
    left, unit = result.left_out, result.torque_unit
    if left.figures:
        ours = result.torque_uncertainty
        weight = ", so they may well dominate" if left.torque_per_percent > ours / 2 else ""
        yield (
            f"These have no uncertainty and count as exact: {listed(left.figures, 30)}. Just 1 % on each would make "
            f"± {left.torque_per_percent:.3g} {unit} of gravity torque, against ± {ours:.3g} from all that is counted"
            f"{weight}. Give them an `uncertainty`, or pass --assume, to count and rank them."
        )
    if left.unused:
        yield f"Only masses and densities are propagated, so not these: {listed(left.unused, 30)}."


def as_text(result: Uncertainty) -> str:
    middle = _bodies(result) if result.sources else "No weighing, mass or density has an uncertainty."
    blocks = [f"Standard uncertainties of {result.robot}, variant {result.variant}"]
    for block in (*left_out(result), middle, *(torque_blocks(result) if result.torque_uncertainty else ())):
        blocks.append(_wrapped(block) if isinstance(block, str) else columns(*block))
    blocks.append("\n".join(["The figures assume:", *(_wrapped(text, "- ") for text in result.limitations)]))
    if check := result.monte_carlo:
        gaps = ", ".join(f"{name} {gap * 100:.1f} %" for name, gap in check.gaps.items())
        refused = f" {check.refused} more gave a mass at or below zero." if check.refused else ""
        blocks.append(
            _wrapped(
                f"Monte Carlo {'agrees' if check.passed else 'DISAGREES'}: the scatter of {check.draws} draws differs "
                f"by at most: {gaps}. Chance allows {check.limit * 100:.1f} %.{refused}"
            )
        )
    return printable("\n\n".join(blocks))
