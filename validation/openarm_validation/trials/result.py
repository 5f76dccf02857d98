"""What every trial returns: tables of figures, limits that pass or fail, and curves to plot."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from openarm_validation.results.values import to_json
from openarm_validation.text.wording import printable

Cell = float | int | str | bool | None


@dataclass(frozen=True)
class Table:
    """Each column's heading ends in its unit, as in `force, N`."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def column(self, heading: str) -> list[Any]:
        return [row[list(self.columns).index(heading)] for row in self.rows]

    def as_text(self) -> str:
        lines = [list(self.columns), *([_cell_text(cell) for cell in row] for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        wordy = [any(isinstance(row[i], str) for row in self.rows) for i in range(len(widths))]
        body = (
            "  ".join(c.ljust(w) if left else c.rjust(w) for c, w, left in zip(line, widths, wordy, strict=True))
            for line in lines
        )
        return "\n".join([self.title, *(f"  {line}".rstrip() for line in body)])


@dataclass(frozen=True)
class Limit:
    """A measured value and its bound. A value that is not a number fails."""

    name: str
    value: float
    relation: Literal["at most", "at least"]
    bound: float
    unit: str = ""

    @property
    def passed(self) -> bool:
        return bool(self.value <= self.bound if self.relation == "at most" else self.value >= self.bound)

    def as_text(self) -> str:
        unit = f" {self.unit}" if self.unit else ""
        status = "ok  " if self.passed else "FAIL"
        return f"{status} {self.name}: {self.value:.6g}{unit} ({self.relation} {self.bound:.6g}{unit})"


@dataclass(frozen=True)
class Curve:
    label: str
    x: Sequence[float]
    y: Sequence[float]
    style: Literal["line", "dashed", "points", "cloud"] = "line"


@dataclass(frozen=True)
class Panel:
    title: str
    x_label: str
    y_label: str
    curves: Sequence[Curve]
    equal_axes: bool = False


@dataclass(frozen=True)
class TrialResult:
    trial: str
    subject: str
    tables: Sequence[Table]
    limits: Sequence[Limit]
    notes: Sequence[str] = ()
    panels: Sequence[Panel] = ()

    @property
    def passed(self) -> bool:
        return all(limit.passed for limit in self.limits)

    def as_text(self) -> str:
        blocks = [
            f"{self.trial}: {self.subject}",
            *(table.as_text() for table in self.tables),
            "\n".join(self.notes),
            "\n".join([*(limit.as_text() for limit in self.limits), "Passed." if self.passed else "Failed."]),
        ]
        return printable("\n\n".join(filter(None, blocks)))

    def as_dict(self) -> dict[str, Any]:
        return {
            "trial": self.trial,
            "subject": self.subject,
            "passed": self.passed,
            "limits": [{**asdict(limit), "passed": limit.passed} for limit in self.limits],
            "tables": [
                {"title": t.title, "rows": [dict(zip(t.columns, map(_plain, row), strict=True)) for row in t.rows]}
                for t in self.tables
            ],
            "notes": list(self.notes),
        }

    def as_json(self) -> str:
        return to_json(self.as_dict())


class Diverged(Exception):
    """MuJoCo gave up on a subject, with a warning. It then resets the state, so nothing measured later counts."""

    def result(self, trial: str) -> TrialResult:
        subject, warning = self.args
        return TrialResult(trial, subject, [], [Limit("runs that diverged", 1, "at most", 0)], [f"MuJoCo: {warning}"])


def _plain(cell: Any) -> Cell:
    """numpy's scalars as Python's."""
    plain: Cell = cell.item() if hasattr(cell, "item") else cell
    return plain


def _cell_text(cell: Cell) -> str:
    cell = _plain(cell)
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "-" if cell is None else f"{cell + 0.0:.6g}" if isinstance(cell, float) else str(cell)
