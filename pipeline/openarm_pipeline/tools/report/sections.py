"""The page's sections below the viewer."""

from collections.abc import Sequence

from lxml import html
from markdown_it import MarkdownIt

from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.derive.gripper.servo import Gripper
from openarm_pipeline.emit.markdown import escape
from openarm_pipeline.tools.diff.markdown import details
from openarm_pipeline.tools.diff.values import RobotDiff
from openarm_pipeline.tools.diff.wording import headline
from openarm_pipeline.tools.report.charts import chart, force_curves, jacobian_curves, opening_curves
from openarm_pipeline.tools.report.markup import Child, Section, fitted, node, note, soft, table, with_code
from openarm_pipeline.tools.report.real_arm import Comparison
from openarm_pipeline.tools.uncertainty.text import left_out, torque_blocks
from openarm_pipeline.tools.uncertainty.values import Uncertainty
from openarm_validation.results.values import GateReport
from openarm_validation.text.wording import counted, listed, printable
from openarm_validation.text.xmlfile import Element


def changes_section(diff: RobotDiff, notes: list[Child]) -> Section:
    """What `diff` prints, so that the page and the pull request say the same."""
    markdown = MarkdownIt("zero").enable(
        ["table", "heading", "blockquote", "emphasis", "backticks", "escape", "entity"]
    )
    text = "\n\n".join(
        [escape(f"Since {diff.since}." if diff.changed else f"None since {diff.since}."), *details(diff)]
    )
    blocks = html.fragments_fromstring(markdown.render(printable(text)))
    content = [fitted(block) if block.tag == "table" else block for block in blocks]
    inputs = counted(len(diff.inputs), "input") if diff.changed else "None"
    summary = node("span", "Names or limits", class_="bad") if diff.breaking else inputs
    return Section("Changes", node("span", summary, f" since {diff.commit[:7]}"), [*content, *notes])


def uncertainty_section(result: Uncertainty) -> Section:
    """What `uncertainty` prints, but for the bodies, which stand with the masses."""
    content: list[Child] = [soft(f"Standard uncertainties of the variant {result.variant}.")]
    content += (node("blockquote", node("p", *with_code(text))) for text in left_out(result))
    for block in torque_blocks(result) if result.torque_uncertainty else ():
        if isinstance(block, str):
            content.append(node("p", *with_code(block)))
        else:
            kinds = ("number" if side == ">" else "" for side in block.align)
            content.append(table(dict(zip(block.header, kinds, strict=True)), block.rows))
    assumptions = (node("li", *with_code(text)) for text in result.limitations)
    content += [node("h3", "The figures assume"), node("ul", *assumptions)]
    summary = f"At least ± {result.torque_uncertainty:.2g} {result.torque_unit}"
    return Section("Uncertainty", summary if result.torque_uncertainty else "None stated for torques", content)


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
    content = [soft(words), node("div", *charts, class_="charts"), figures]
    return Section("Gripper", f"{' to '.join(forces)} N on each jaw", content)


def validation_section(report: GateReport, warnings: Sequence[BuildWarning]) -> Section:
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
    notes = [note(f"{each}" + f" Accepted: {each.reason}" * bool(each.reason)) for each in warnings]
    return Section("Validation", summary, [soft(words), *notes, checks])


def lead(
    report: GateReport,
    warnings: Sequence[BuildWarning],
    diff: RobotDiff | None,
    known: Uncertainty | None,
    real: Sequence[Comparison],
) -> Element:
    """One sentence: what a reviewer should do, and why."""
    failed, open_warnings = [c.name for c in report.checks if not c.passed], [w for w in warnings if not w.reason]
    checks = f"all {counted(len(report.checks), 'check')} pass"
    if failed:
        action, reason = "Do not use these models yet", f"they fail {listed(failed, 3)}."
    elif diff and diff.changed:
        action, reason = headline(diff)
    elif diff:
        action, reason = "Nothing to review", f"nothing has changed since {diff.since}, and {checks}."
    elif open_warnings:
        action = f"Mend or accept {counted(len(open_warnings), 'warning')}"
        reason = f"{checks}, but the build doubts {listed(dict.fromkeys(w.subject for w in open_warnings), 3)}."
    elif real:
        action = f"Allow for torque errors of about {real[0].torque_error:.2g} N·m"
        reason = f"{checks}, and that is how far {real[0].variant} was from a real arm, friction included."
    elif known and known.torque_uncertainty:
        exact, sigma = len(known.left_out.figures), f"± {known.torque_uncertainty:.2g} {known.torque_unit}"
        action = f"Allow at least {sigma} in gravity compensation"
        reason = f"{checks}, and that is what the stated uncertainties add up to"
        reason += f", with {counted(exact, 'other figure')} taken as exact." if exact else "."
    else:
        action, reason = (
            "Confirm the masses",
            f"{checks}, but no stated uncertainty says how far torques can be trusted.",
        )
    return node("p", node("strong", f"{action}:", class_="bad" * bool(failed)), f" {reason}", id="lead")
