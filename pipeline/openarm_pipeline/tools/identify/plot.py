"""Each joint's measured torque beside the model's, over the time in which it moves freely."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.tools.identify.judging import Trace
from openarm_pipeline.tools.identify.signals import rms

_MOST_SECONDS = 30.0
_MOST_COLUMNS = 4


def require_matplotlib() -> None:
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise InputError("--plot needs matplotlib: pip install 'openarm-models[plot]'") from None


def _draw(axes: Any, trace: Trace) -> None:
    shown = slice(round(_MOST_SECONDS * trace.rate))
    time = np.arange(len(trace.measured[shown])) / trace.rate
    axes.plot(time, trace.measured[shown], color="0.15", linewidth=2.0, label="measured")
    errors = []
    for values, color, label in ((trace.before, "#d95f02", "model"), (trace.after, "#1f9bd7", "fitted model")):
        if values is not None:
            axes.plot(time, values[shown], color=color, linewidth=1.0, label=label)
            errors.append(f"{rms(trace.measured - values):.2f}")
    axes.set_title(f"{trace.joint}: {' → '.join(errors)} {trace.unit}", fontsize="medium")
    axes.set_ylabel(trace.unit)
    axes.grid(alpha=0.3)


def save_plot(traces: Sequence[Trace], title: str, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    moving = [trace for trace in traces if len(trace.measured) > trace.rate / 2]
    if not moving:
        raise InputError("there is nothing to plot: no joint moves freely", file=path)
    columns = min(_MOST_COLUMNS, math.ceil(math.sqrt(len(moving))))
    rows = math.ceil(len(moving) / columns)
    with rc_context({"text.parse_math": False}):  # names are the user's text
        figure = Figure(figsize=(max(3.9 * columns, 8), 2.1 * rows + 0.9), layout="constrained")
        for index, trace in enumerate(moving, 1):
            _draw(figure.add_subplot(rows, columns, index), trace)
        figure.suptitle(title)
        figure.supxlabel(
            "Seconds of free movement, with the pauses cut out. The titles give the RMS error.", fontsize="medium"
        )
        figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower right", ncols=3)
        try:
            figure.savefig(path, dpi=90)
        except (OSError, ValueError) as error:
            raise InputError(error, file=path) from None
