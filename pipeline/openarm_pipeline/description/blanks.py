"""Keys with nothing after them. YAML reads those as `null`, but more often somebody meant to fill them in."""

from collections.abc import Iterator

from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.description.schema import Description


def refuse_blank_datasheet_masses(d: Description) -> None:
    for name, part in d.parts.items():
        for key in (("parts", name, "mass"), ("parts", name, "mass_each")):
            if key in d.blanks and part.basis == "datasheet" and not part.stated("mass", "mass_each", "inertial"):
                raise d.error(key, "is blank, but `basis: datasheet` says that it is stated; fill it in")


def blank_warnings(d: Description) -> Iterator[BuildWarning]:
    for key in d.blanks:
        message = f"is blank, so it counts as not given; fill it in, or write `null` ({d.line(key)})"
        yield BuildWarning("blank", ".".join(map(str, key)), message)
    for name, part in d.parts.items():
        if part.basis == "datasheet" and not part.stated("mass", "mass_each", "inertial"):
            where = d.line(("parts", name, "basis"))
            message = f"has `basis: datasheet` but no `mass`, so it weighs its density times its volume ({where})"
            yield BuildWarning("blank", f"parts.{name}", message)
