"""A trial's panels as one picture."""

import math
from itertools import cycle
from pathlib import Path
from typing import Any

from openarm_validation.text.errors import InputError
from openarm_validation.trials.result import TrialResult

_MARKERS = "ox+s"  # so that points which coincide all show


def _look(style: str, marker: str) -> dict[str, Any]:
    if style == "cloud":
        return {"linestyle": "", "marker": ".", "markersize": 2, "color": "0.65"}
    if style == "points":
        return {"linestyle": "", "marker": marker, "markersize": 5 if marker == "o" else 7, "fillstyle": "none"}
    return {"linestyle": "--" if style == "dashed" else "-"}


def save_plot(result: TrialResult, path: Path) -> None:
    try:
        from matplotlib import rc_context
        from matplotlib.figure import Figure
    except ImportError:
        raise InputError("--plot needs matplotlib: pip install matplotlib") from None
    if not result.panels:
        raise InputError(f"this run of {result.trial} has nothing to plot")
    columns = len(result.panels) if len(result.panels) <= 3 else math.ceil(math.sqrt(len(result.panels)))
    rows = math.ceil(len(result.panels) / columns)
    with rc_context({"text.parse_math": False}):  # names are the user's text
        figure = Figure(figsize=(max(5 * columns, 7), 4 * rows), layout="constrained")
        figure.suptitle(f"{result.trial}: {result.subject}")
        for index, panel in enumerate(result.panels, 1):
            axes = figure.add_subplot(
                rows, columns, index, title=panel.title, xlabel=panel.x_label, ylabel=panel.y_label
            )
            markers = cycle(_MARKERS)
            for curve in panel.curves:
                marker = next(markers) if curve.style == "points" else ""
                axes.plot(curve.x, curve.y, label=curve.label, **_look(curve.style, marker))
            if panel.equal_axes:
                axes.set_aspect("equal", adjustable="datalim")
            axes.grid(alpha=0.3)
            axes.legend(fontsize="small")
        try:
            figure.savefig(path, dpi=110)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot write {path}: {error}") from None
