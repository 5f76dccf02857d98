"""What a started description still has to be told: parts that wait for the scale, and placeholders."""

from collections.abc import Iterator

from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.description import Description
from openarm_pipeline.description.weighings import Weighings

PLACEHOLDER = "placeholder"


def until_weighed(d: Description, sheet: Weighings) -> Description:
    """`d` without the fitted groups that only rows with no reading yet hold. Their parts keep their guessed masses."""
    weighed = {d.parts[name].fit for row in sheet.rows for name in row.parts}
    waiting = {d.parts[name].fit for name in sheet.waiting} - weighed - {None}
    if not waiting:
        return d
    parts = {name: p.model_copy(update={"fit": None}) if p.fit in waiting else p for name, p in d.parts.items()}
    return d.model_copy(update={"parts": parts})


def placeholder_warnings(d: Description) -> Iterator[BuildWarning]:
    for name, motor in d.motors.items():
        if motor.source == PLACEHOLDER:
            message = "this motor's figures are made up; take them from its datasheet, and name that as its `source`"
            yield BuildWarning("placeholder", name, message)
