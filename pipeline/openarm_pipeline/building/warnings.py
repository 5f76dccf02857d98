"""Every warning of a build, with the description's answers."""

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.building.generate import Generated
from openarm_pipeline.description import Description
from openarm_pipeline.model.grip_fit import grip_warnings
from openarm_validation.results.values import GateReport


def _found(generated: Generated, validation: GateReport) -> Iterator[BuildWarning]:
    """Checks that need only figures are in `Derivation.warnings`; those that need shapes or robots belong here."""
    yield from generated.derivation.warnings
    yield from generated.cad_fit.warnings
    yield from grip_warnings(generated.derivation.description, generated.robots.shapes)
    yield from (BuildWarning(finding.rule, finding.subject, finding.message) for finding in validation.warnings)


def _answered(warning: BuildWarning, d: Description) -> BuildWarning:
    for subject, reason in d.accept.get(warning.rule, {}).items():
        if subject == warning.subject or fnmatchcase(warning.subject, subject):
            return replace(warning, reason=reason)
    return warning


def build_warnings(generated: Generated, validation: GateReport) -> list[BuildWarning]:
    d = generated.derivation.description
    return [_answered(warning, d) for warning in dict.fromkeys(_found(generated, validation))]
