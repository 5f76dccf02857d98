"""Checks of options that `identify` and `uncertainty` share."""

from openarm_pipeline.base.errors import InputError


def quantity(option: str, text: str, kind: str) -> float:
    """In SI. A bare number would be ambiguous, unless it is zero."""
    from openarm_pipeline.description.units import split_quantity, to_si

    try:
        number, unit = split_quantity(text)
        if not unit and number:
            raise ValueError(f"{text!r} needs a unit of {kind}")
        return float(to_si(number, unit, (kind,)))
    except ValueError as error:
        raise InputError(error, key=option) from None


def refuse(reason: str, options: dict[str, object]) -> None:
    """Those of `options` that were given: all but None and False."""
    if given := [name for name, value in options.items() if value is not None and value is not False]:
        raise InputError(f"{', '.join(given)}: {reason}")
