"""Every warning of a build, with the description's answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.building.generate import Generated
from openarm_pipeline.description import Description
from openarm_pipeline.model.grip_fit import grip_warnings
from openarm_validation.results.values import GateReport


def own_warnings(generated: Generated) -> list[BuildWarning]:
    """Checks that need only figures are in `Derivation.warnings`; those that need shapes or robots belong here."""
    of_grip = grip_warnings(generated.derivation.description, generated.robots.shapes)
    of_ros = generated.robots.ros.warnings if generated.robots.ros else ()
    return [*generated.derivation.warnings, *generated.cad_fit.warnings, *of_grip, *of_ros]


def _matches(warning: BuildWarning, subject: str) -> bool:
    return subject == warning.subject or fnmatchcase(warning.subject, subject)


def _answered(warning: BuildWarning, d: Description) -> BuildWarning:
    for subject, reason in d.accept.get(warning.rule, {}).items():
        if _matches(warning, subject):
            return replace(warning, reason=reason)
    return warning


def unused_answers(d: Description, warnings: Sequence[BuildWarning]) -> Iterator[str]:
    """A misspelt answer does nothing, and a stale one would hide the next warning. Inherited ones are not listed."""
    for rule, answers in d.accept.items():
        for subject in answers:
            line = d.line(("accept", rule, subject))
            if line and line.file == d.file and not any(w.rule == rule and _matches(w, subject) for w in warnings):
                yield f"accept.{rule}.{subject} answers no warning; correct it or remove it"


def build_warnings(
    generated: Generated, validation: GateReport, own: list[BuildWarning] | None = None
) -> list[BuildWarning]:
    """The build's own warnings, which a caller may have found while the gate worked, and then the gate's."""
    # A build without usd-core says so in a note, and must pass under --strict.
    of_gate = (BuildWarning(f.rule, f.subject, f.message) for f in validation.warnings if f.rule != "usd")
    found = dict.fromkeys([*(own_warnings(generated) if own is None else own), *of_gate])
    return [_answered(warning, generated.derivation.description) for warning in found]
