"""The page's section on how far the model was from a real arm, as `identify` recorded it in a description."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.description import Description, load_description
from openarm_pipeline.description.text import read_text
from openarm_pipeline.description.variants import Measured
from openarm_pipeline.description.yaml_file import read_yaml
from openarm_pipeline.tools.report.markup import Child, Section, bar, legend, node, soft, table

Progress = Callable[[str], None] | None


@dataclass(frozen=True)
class Comparison:
    variant: str
    measured: Measured
    fitted_in: str | None
    """The file that extends this description with the fitted figures, if it does not have them itself."""

    @property
    def torque_error(self) -> float:
        """Of the description on the page."""
        return self.measured.torque_error.before if self.fitted_in else self.measured.torque_error.after


def _extensions(d: Description, progress: Progress) -> Iterator[Description]:
    """The descriptions in the same folder that extend this one and may hold a comparison."""
    for file in sorted(d.file.parent.glob("*.y*ml")):
        try:
            if "measured" in read_text(file) and "extends" in read_yaml(file).value:
                other = load_description(file)
                if other.bases and other.bases[0].resolve() == d.file.resolve():
                    yield other
        except InputError as error:
            if progress:
                progress(f"warning: no comparison with a real arm is taken from {file.name}: {error}")


def real_arm_comparisons(d: Description, progress: Progress = None) -> list[Comparison]:
    found = [Comparison(name, spec.measured, None) for name, spec in d.all_variants().items() if spec.measured]
    inherited = [each.measured for each in found]
    for other in _extensions(d, progress):
        specs = other.all_variants().items()
        found += (
            Comparison(n, s.measured, other.file.name) for n, s in specs if s.measured and s.measured not in inherited
        )
    return found


def _content(comparison: Comparison) -> Iterator[Child]:
    measured, file = comparison.measured, comparison.fitted_in
    before, after = ("This description", f"Fitted, in {file}") if file else ("Before the fit", "This description")
    errors = {"All joints": measured.torque_error, **measured.joints}
    most = max(max(error.before, error.after) for error in errors.values()) or 1
    yield node("h3", comparison.variant)
    yield soft(f"Source: {measured.source}") if measured.source else None
    yield legend([("before", before), ("after", after)])
    rows = (
        [
            name,
            f"{e.before:.3f}",
            f"{e.after:.3f}",
            node("div", bar(e.before / most, "before"), bar(e.after / most, "after")),
        ]
        for name, e in errors.items()
    )
    yield table({"Torque error": "", f"{before}, N·m": "number", f"{after}, N·m": "number", "": "wide"}, rows)
    if error := measured.position_error:
        yield node(
            "p",
            f"When the logged targets are replayed, the joints miss the real ones by {math.degrees(error.before):.3g}° "
            f"before the fit, and by {math.degrees(error.after):.3g}° after it.",
        )


def real_arm_section(comparisons: Sequence[Comparison]) -> Section:
    words = (
        "Root mean squares against the log of a real arm, on motion that the fit had not seen. Unlike the uncertainty "
        "above, they hold friction and the sensors' own errors. A later edit does not update them."
    )
    content = [soft(words), *(block for each in comparisons for block in _content(each))]
    return Section("Real arm", f"Off by {comparisons[0].torque_error:.2g} N·m", content)
