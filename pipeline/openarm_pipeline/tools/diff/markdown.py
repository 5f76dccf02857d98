"""A diff as Markdown for a pull request: short, with rows that say the same merged."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

from openarm_pipeline.emit.markdown import escape, table
from openarm_pipeline.tools.diff.inputs import PRESENT
from openarm_pipeline.tools.diff.models import same
from openarm_pipeline.tools.diff.values import ArmEffect, Change, RobotDiff, TorqueChange, Value
from openarm_validation.text.wording import counted, figure, listed, printable

_MOST_ROWS = 30
_MOST_CHARACTERS = 300
_UNITS = {
    "kg": ("g", 1e3),
    "m": ("mm", 1e3),
    "m3": ("mm³", 1e9),
    "m5": ("mm⁵", 1e15),
    "rad": ("°", 180 / math.pi),
    "kg/m3": ("kg/m³", 1.0),
    "kg m2": ("kg·m²", 1.0),
}
_SAME_WORD = "same"


def _scaled(value: float | tuple[float, ...], factor: float) -> float | list[float]:
    return [each * factor for each in value] if isinstance(value, tuple) else value * factor


def describe(old: Value, new: Value, unit: str = "", digits: int = 6) -> str:
    """'312 → 322 g (+10)', with as many digits as it takes to tell the two apart."""
    name, factor = _UNITS.get(unit, (unit if unit.startswith("in ") else unit.replace(" ", "·"), 1.0))

    def text(value: Value, digits: int) -> str:
        if isinstance(value, str):
            return value if len(value) <= _MOST_CHARACTERS else value[:_MOST_CHARACTERS] + "…"
        return "" if value is None else figure(_scaled(value, factor), digits)

    suffix = name if name in ("", "°") else f" {name}"
    if old is None or new is None:
        value = text(new if old is None else old, digits)
        return ("added" if old is None else "removed") + ("" if value == PRESENT else f": {value}{suffix}")
    digits = next((n for n in range(digits, 13) if text(old, n) != text(new, n)), digits)
    step = f" ({(new - old) * factor:+.4g})" if isinstance(old, float) and isinstance(new, float) else ""
    return f"{text(old, digits)} → {text(new, digits)}{suffix}{step}"


def _merged_table(header: Sequence[str], rows: Iterable[tuple[str, Sequence[str]]], column: int = 0) -> str:
    """Rows of a name and cells. Those with equal cells share a row, with their names at `column`."""
    names: dict[tuple[str, ...], dict[str, None]] = {}
    for name, cells in rows:
        names.setdefault(tuple(cells), {})[name] = None
    lines = [[*cells[:column], listed(each), *cells[column:]] for cells, each in names.items()]
    more = f"\n\nAnd {counted(len(lines) - _MOST_ROWS, 'more row')}; `--json` has all." * (len(lines) > _MOST_ROWS)
    return table(header, lines[:_MOST_ROWS]) + more


def _only(file: str | None) -> str:
    return f", only in {file}" if file else ""


def _changes(title: str, changes: Sequence[Change]) -> str:
    def cells(c: Change) -> list[str]:
        renamed = not c.quantity and c.old == c.subject
        text = f"renamed to {c.new}" if renamed else describe(c.old, c.new, c.unit)
        return [c.kind, (f"{c.quantity}: " if c.quantity else "") + text + _only(c.only_in)]

    return _merged_table([title, "Name", "Change"], ((c.subject, cells(c)) for c in changes), column=1)


def _small(value: float | None, factor: float, unit: str) -> str:
    return "" if value is None else f"{value * factor:.3g}{unit}" if value else _SAME_WORD


def _pair(old: float | None, new: float | None, unit: str) -> str:
    if old is None and new is None:
        return ""
    return _SAME_WORD if same(old, new) else describe(old, new, unit, digits=5)


def _results(diff: RobotDiff) -> Iterator[str]:
    if diff.parts:
        parts = (
            (p.name, [_pair(p.old_mass, p.new_mass, "kg"), ": ".join(filter(None, [p.origin, listed(p.weighings)]))])
            for p in diff.parts
        )
        yield _merged_table(["Parts", "Mass of each", "From"], parts)
    if diff.bodies:
        bodies = (
            (
                body.name,
                [
                    _pair(body.old_mass, body.new_mass, "kg") + _only(body.only_in),
                    _small(body.com_shift, 1e3, " mm"),
                    _small(body.tensor_change, 100, " %"),
                ],
            )
            for body in diff.bodies
        )
        yield _merged_table(["Bodies", "Mass of each", "COM moves", "Tensor changes"], bodies)
    if diff.gripper:
        yield table(["Gripper", "Change"], ([c.quantity, describe(c.old, c.new, c.unit)] for c in diff.gripper))
    if diff.settings:
        yield _changes("In the models", diff.settings)


def _torque(change: TorqueChange) -> str:
    old, new = change.old_worst, change.new_worst
    if old is None or change.largest_change is None:
        return f"new: {new:.3f}"
    if not change.largest_change and f"{old:.4f}" == f"{new:.4f}":
        return _SAME_WORD
    places = 3 if max(old, new) >= 1 else 4
    over = f", now over the rated {change.rated:g}" if change.rated and old <= change.rated < new else ""
    return f"{old:.{places}f} → {new:.{places}f} (Δ {change.largest_change:.3g}){over}"


_ROWS: dict[str, Callable[[ArmEffect], str]] = {
    "the arm's mass": lambda arm: _pair(*arm.mass, "kg"),
    "mass matrix": lambda arm: _small(arm.mass_matrix_change, 100, " %"),
    "TCP position": lambda arm: _small(arm.tcp_shift, 1e3, " mm"),
    "TCP orientation": lambda arm: _small(arm.tcp_turn, 180 / math.pi, "°"),
    "grip force on each jaw": lambda arm: _pair(*arm.grip_force, "N"),
    "grip force when closed": lambda arm: _pair(*arm.closed_grip_force, "N"),
}


def _effects(arms: Sequence[ArmEffect]) -> Iterator[str]:
    files = [arm.file for arm in arms]
    header = [arm.file + (f", {arm.arm}" if files.count(arm.file) > 1 else "") for arm in arms]
    torques: dict[str, list[str]] = {}
    for column, arm in enumerate(arms):
        for change in arm.torques:
            torques.setdefault(f"{change.label}, {change.unit}", [""] * len(arms))[column] = _torque(change)
    rows = torques | {label: [cell(arm) for arm in arms] for label, cell in _ROWS.items()}
    changed = {label: cells for label, cells in rows.items() if set(cells) - {"", _SAME_WORD}}
    unchanged = [label for label, cells in rows.items() if label not in changed and any(cells)]
    words = [label.rpartition(", ")[0] if label in torques else label for label in unchanged]
    if not changed.keys() & torques:
        words = ["gravity torques", *(label for label in unchanged if label not in torques)]
    if changed:
        yield table(["Effect", *header], ([label, *cells] for label, cells in changed.items()))
    legend = "Joints: the worst gravity torque within the limits; Δ is the largest change at any one pose. "
    yield escape(legend * bool(changed.keys() & torques) + (f"Unchanged: {', '.join(words)}." if words else ""))


def as_markdown(diff: RobotDiff) -> str:
    since = escape(diff.commit[:7] if diff.commit.startswith(diff.revision) else f"{diff.revision} ({diff.commit[:7]})")
    notes = [f"> **Note:** {escape(note)}" for note in diff.notes]
    if not diff.changed:
        return printable("\n\n".join([f"No change to {escape(diff.robot)} since {since}.", *notes]))
    blocks = [f"### Changes to {escape(diff.robot)} since {since}"]
    if diff.breaking:
        blocks += ["**Names, orders or limits changed, which may break users' code.**"]
        blocks += [_changes("Interface", diff.breaking)]
    blocks += [*notes, *([_changes("Input", diff.inputs)] if diff.inputs else []), *_results(diff)]
    if diff.effects:
        blocks += _effects(diff.effects)
    if diff.uncompared:
        blocks.append(escape(f"Not compared, so the effects there are unknown: {listed(diff.uncompared)}."))
    elif not diff.files:
        blocks.append("The models are unchanged.")
    elif not diff.effects:
        names = listed(dict.fromkeys(name.split("/", 2)[2] for name in diff.files))
        blocks.append(
            escape(f"No change was found in gravity torques, mass matrix, TCP or grip force. Files: {names}.")
        )
    return printable("\n\n".join(filter(None, blocks)))
