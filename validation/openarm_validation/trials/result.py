"""What every trial returns: tables of figures, limits that pass or fail, and curves to plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from openarm_validation.model.robot import Array
from openarm_validation.results.values import Measure, at_most
from openarm_validation.text.json_output import JsonResult
from openarm_validation.text.tables import columns
from openarm_validation.text.wording import printable

Cell = float | int | str | bool | None
Style = Literal["line", "dashed", "points", "cloud"]


@dataclass(frozen=True)
class Table:
    """Each column's heading ends in its unit, as in `force, N`."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def column(self, heading: str) -> list[Any]:
        return [row[list(self.columns).index(heading)] for row in self.rows]

    def as_text(self) -> str:
        align = "".join(
            "<" if any(isinstance(cell, str) for cell in self.column(name)) else ">" for name in self.columns
        )
        rows = ([_cell_text(cell) for cell in row] for row in self.rows)
        return f"{self.title}\n{columns(self.columns, rows, align, indent='  ')}"


@dataclass(frozen=True)
class Curve:
    label: str
    x: Sequence[float] | Array
    y: Sequence[float] | Array
    style: Style = "line"

    @staticmethod
    def through(label: str, points: Array | Sequence[Array], style: Style = "line") -> "Curve":
        """By the first two coordinates of each point."""
        x, y = np.asarray(points).T[:2]
        return Curve(label, x, y, style)


@dataclass(frozen=True)
class Panel:
    title: str
    x_label: str
    y_label: str
    curves: Sequence[Curve]
    equal_axes: bool = False


@dataclass(frozen=True)
class TrialResult(JsonResult):
    trial: str
    subject: str
    tables: Sequence[Table]
    limits: Sequence[Measure]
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
            "limits": [limit.as_dict() | {"bound": limit.limit} for limit in self.limits],
            "tables": [
                {"title": t.title, "rows": [dict(zip(t.columns, row, strict=True)) for row in t.rows]}
                for t in self.tables
            ],
            "notes": list(self.notes),
        }


class Diverged(Exception):
    """MuJoCo gave up on a subject, with a warning. It then resets the state, so nothing measured later counts."""

    def result(self, trial: str) -> TrialResult:
        subject, warning = self.args
        return TrialResult(trial, subject, [], [at_most("runs that diverged", 1, 0)], [f"MuJoCo: {warning}"])


def _cell_text(cell: Cell) -> str:
    cell = getattr(cell, "item", lambda: cell)()  # numpy's scalars as Python's
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "-" if cell is None else f"{cell + 0.0:.6g}" if isinstance(cell, float) else str(cell)
