"""A diff as Markdown for a pull request: short, with rows that say the same merged."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product

from openarm_pipeline.emit.markdown import escape, table
from openarm_pipeline.tools.diff.models import same
from openarm_pipeline.tools.diff.values import ArmEffect, Change, RobotDiff, TorqueChange
from openarm_pipeline.tools.diff.wording import describe, folded, headline, what_changed
from openarm_validation.text.wording import counted, figure, listed, printable

_MOST_ROWS = 30
_SAME_WORD = "same"


def _merged_table(
    header: Sequence[str], rows: Iterable[tuple[str, Sequence[str]]], diff: RobotDiff, column: int = 0
) -> str:
    """Rows of a name and cells. Those with equal cells share a row, with their names at `column`."""
    names: dict[tuple[str, ...], dict[str, None]] = {}
    for name, cells in rows:
        names.setdefault(tuple(cells), {})[name] = None
    lines = [[*cells[:column], folded(list(each), diff.names), *cells[column:]] for cells, each in names.items()]
    more = f"\n\nAnd {counted(len(lines) - _MOST_ROWS, 'more row')}; `--json` has all." * (len(lines) > _MOST_ROWS)
    return table(header, lines[:_MOST_ROWS]) + more


def _only(file: str | None) -> str:
    return f", only in {file}" if file else ""


def _changes(title: str, changes: Sequence[Change], diff: RobotDiff) -> str:
    rows = ((c.subject, [c.kind, what_changed(c) + _only(c.only_in)]) for c in changes)
    return _merged_table([title, "Name", "Change"], rows, diff, column=1)


def _small(value: float | None, factor: float, unit: str, digits: int = 3) -> str:
    return "" if value is None else figure(float(f"{value * factor:.{digits}g}")) + unit if value else _SAME_WORD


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
        yield _merged_table(["Parts", "Mass of each", "From"], parts, diff)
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
        yield _merged_table(["Bodies", "Mass of each", "COM moves", "Tensor changes"], bodies, diff)
    if diff.gripper:
        yield table(["Gripper", "Change"], ([c.quantity, describe(c.old, c.new, c.unit)] for c in diff.gripper))
    if diff.settings:
        yield _changes("In the models", diff.settings, diff)


def _torque(change: TorqueChange) -> str:
    old, new = change.old_worst, change.new_worst
    if old is None or change.largest_change is None:
        return f"new: {new:.3f} {change.unit}"
    if not change.largest_change and f"{old:.4f}" == f"{new:.4f}":
        return _SAME_WORD
    places = 3 if max(old, new) >= 1 else 4
    over = f", now over the rated {change.rated:g}" if change.newly_over_rating else ""
    return f"{old:.{places}f} → {new:.{places}f} {change.unit} (Δ {change.largest_change:.3g}){over}"


_ROWS: dict[str, Callable[[ArmEffect], str]] = {
    "the arm's mass": lambda arm: _pair(*arm.mass, "kg"),
    "mass matrix": lambda arm: _small(arm.mass_matrix_change, 100, " %", digits=2),
    "TCP position": lambda arm: _small(arm.tcp_shift, 1e3, " mm"),
    "TCP orientation": lambda arm: _small(arm.tcp_turn, 180 / math.pi, "°"),
    "grip force on each jaw": lambda arm: _pair(*arm.grip_force, "N"),
    "grip force when closed": lambda arm: _pair(*arm.closed_grip_force, "N"),
}


def _places(chosen: Sequence[ArmEffect], arms: Sequence[ArmEffect]) -> str:
    """A file stands for all of its arms."""
    names = []
    for file in dict.fromkeys(arm.file for arm in chosen):
        own = [arm.arm for arm in chosen if arm.file == file]
        names.append(file if len(own) == sum(arm.file == file for arm in arms) else f"{file} ({', '.join(own)})")
    return ", ".join(names)


def _where(chosen: Sequence[ArmEffect], arms: Sequence[ArmEffect]) -> str:
    others = [arm for arm in arms if arm not in chosen]
    return min(_places(chosen, arms), f"all but {_places(others, arms)}", key=len) if others else "all"


def _effects(diff: RobotDiff) -> Iterator[str]:
    """Arms that agree share a row, and a last column says which they are if not all do."""
    arms = diff.effects
    cells: dict[str, dict[str, list[ArmEffect]]] = defaultdict(lambda: defaultdict(list))
    for arm in arms:
        for change in arm.torques:
            cells[change.label][_torque(change)].append(arm)
    joints = list(cells)
    for (label, cell), arm in product(_ROWS.items(), arms):
        cells[label][cell(arm)].append(arm)
    rows = [
        (label, [text, _where(chosen, arms)])
        for label, texts in cells.items()
        for text, chosen in texts.items()
        if text not in ("", _SAME_WORD)
    ]
    changed = {label for label, _ in rows}
    unchanged = [label for label, texts in cells.items() if label not in changed and any(texts)]
    if changed.isdisjoint(joints):
        unchanged = ["gravity torques", *(label for label in unchanged if label not in joints)]
    if rows:
        width = 1 if all(row[1] == "all" for _, row in rows) else 2
        yield _merged_table(["Effect", "Change", "In"][: 1 + width], ((name, row[:width]) for name, row in rows), diff)
    sentences = [f"Compared: the arms of {_places(arms, arms)}."]
    if not changed.isdisjoint(joints):
        sentences.append("Joints: the worst gravity torque within the limits; Δ is the largest change at any one pose.")
    yield escape(" ".join(sentences + [f"Unchanged: {', '.join(unchanged)}."] * bool(unchanged)))


def details(diff: RobotDiff) -> Iterator[str]:
    """The blocks below the first sentence."""
    if diff.breaking:
        yield _changes("Name, order or limit", diff.breaking, diff)
    yield from (f"> **Note:** {escape(note)}" for note in diff.notes)
    if diff.inputs:
        yield _changes("Input", diff.inputs, diff)
    yield from _results(diff)
    if diff.effects:
        yield from _effects(diff)
    if diff.uncompared:
        yield escape(f"Not compared, so the effects there are unknown: {listed(diff.uncompared)}.")
    elif diff.files and not diff.effects:
        names = listed(dict.fromkeys(name.split("/", 2)[2] for name in diff.files))
        yield escape(f"No change was found in gravity torques, mass matrix, TCP or grip force. Files: {names}.")


def as_markdown(diff: RobotDiff) -> str:
    title = escape(f"to {diff.robot} since {diff.since}")
    blocks = [f"No change {title}."]
    if diff.changed:
        action, reason = map(escape, headline(diff))
        blocks = [f"### Changes {title}", f"**{action}:** {reason}"]
    return printable("\n\n".join([*blocks, *details(diff)]))
