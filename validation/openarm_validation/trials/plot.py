"""A trial's panels as one picture."""

import math
from pathlib import Path

from openarm_validation.errors import InputError
from openarm_validation.trials.result import TrialResult

_STYLES = {"line": "-", "dashed": "--", "points": "o"}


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
            for curve in panel.curves:
                axes.plot(curve.x, curve.y, _STYLES[curve.style], label=curve.label, markersize=4)
            if panel.equal_axes:
                axes.set_aspect("equal", adjustable="datalim")
            axes.grid(alpha=0.3)
            axes.legend(fontsize="small")
        try:
            figure.savefig(path, dpi=110)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot write {path}: {error}") from None
