"""What `lint`, `compare` and the build's gate return, and how each prints."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from openarm_validation.text.json_output import JsonResult
from openarm_validation.text.wording import counted, listed, printable

# Six printed digits are off by up to 5e-6 in each file, and an angle such as 3.14159 by as much in radians.
DEFAULT_TOLERANCE = 2e-5
DEFAULT_POSES = 100


@dataclass(frozen=True)
class Finding:
    """One thing wrong or doubtful in one file. `rule` is a stable name; `subject` is a link, joint or mesh."""

    severity: Literal["error", "warning"]
    rule: str
    subject: str
    message: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.subject}: {self.message}" if self.subject else self.message


@dataclass(frozen=True)
class LintReport(JsonResult):
    path: str
    findings: tuple[Finding, ...]

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "error")

    @property
    def warnings(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "warning")

    @property
    def passed(self) -> bool:
        return not self.errors

    def as_text(self) -> str:
        lines = [f"{self.path}{f':{f.line}' if f.line else ''}: {f.severity}: {f} [{f.rule}]" for f in self.findings]
        tally = f"{counted(len(self.errors), 'error')}, {counted(len(self.warnings), 'warning')}"
        return printable("\n".join([*lines, f"{self.path}: {tally if self.findings else 'sound'}"]))


@dataclass(frozen=True)
class Cause:
    """One difference, where it starts. `effect` has no unit and only ranks causes; `kind` is a stable name."""

    kind: str
    subject: str
    message: str
    effect: float

    def __str__(self) -> str:
        return f"{self.subject}: {self.message}"


@dataclass(frozen=True)
class Measure(JsonResult):
    """A measured value, its limit, and the place where it occurs. A value that is not a number fails."""

    name: str
    value: float
    limit: float
    unit: str
    where: str = ""
    relation: Literal["at most", "at least"] = "at most"

    @property
    def passed(self) -> bool:
        return bool(self.value <= self.limit if self.relation == "at most" else self.value >= self.limit)

    def as_text(self) -> str:
        unit = f" {self.unit}" if self.unit else ""
        status = "ok  " if self.passed else "FAIL"
        return f"{status} {self.name}: {self.value:.6g}{unit} ({self.relation} {self.limit:.6g}{unit})"


def at_most(name: str, value: float, limit: float, unit: str = "") -> Measure:
    return Measure(name, value, limit, unit)


def at_least(name: str, value: float, limit: float, unit: str = "") -> Measure:
    return Measure(name, value, limit, unit, relation="at least")


@dataclass(frozen=True)
class Comparison(JsonResult):
    """Whether `a` and `b` are one robot. Only `causes` decide; every pair of figures reads "A against B"."""

    a: str
    b: str
    poses: int
    causes: tuple[Cause, ...]
    measures: tuple[Measure, ...] = ()
    unmatched: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    not_compared: tuple[str, ...] = ()
    unsound: tuple[str, ...] = ()
    contact_failure: str = ""  # why contacts could not be found, if so

    @property
    def passed(self) -> bool:
        return not self.causes

    def as_text(self) -> str:
        causes = cause_lines(self.causes)
        places = f" in {len(self.causes)} places" if len(causes) < len(self.causes) else ""
        verdict = "The same robot." if self.passed else f"Not the same robot: {counted(len(causes), 'cause')}{places}."
        lines = [f"A: {self.a}", f"B: {self.b}", verdict]
        measures = [
            f"{m.name:<23}{m.value:>9.3g} {m.unit:<6}" + ("ok" if m.passed else f"over {m.limit:.2g}, at {m.where}")
            for m in self.measures
        ]
        for title, entries in (
            ("Causes, largest effect first (A against B)", causes),
            ("Errors in one file", self.unsound),
            ("Unmatched", self.unmatched),
            ("Differences with no effect", self.notes),
            (f"Largest differences at {counted(self.poses, 'pose')}", measures),
            ("Not compared", self.not_compared),
        ):
            if entries:
                lines += ["", f"{title}:", *(f"  {entry}" for entry in entries)]
        return printable("\n".join(lines))

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | {"measures": [measure.as_dict() for measure in self.measures]}


@dataclass(frozen=True)
class Check:
    """One check of the gate. `value` is what was measured (None if it could not be); `detail` may have many lines."""

    name: str
    passed: bool
    value: float | None
    limit: float
    detail: str = ""


@dataclass(frozen=True)
class GateReport(JsonResult):
    checks: tuple[Check, ...]
    warnings: tuple[Finding, ...] = ()
    """What lint doubts in any of the files. They fail no check."""

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    def as_text(self) -> str:
        width = max((len(check.name) for check in self.checks), default=0)
        lines = []
        for check in self.checks:
            first, *rest = check.detail.splitlines() or [""]
            value = "-" if check.value is None else f"{check.value:.2g}"
            status = "ok  " if check.passed else "FAIL"
            lines.append(f"{status} {check.name:<{width}} {value:>8} (limit {check.limit:.2g})  {first}".rstrip())
            lines += [f"       {line}" for line in rest]
        failed = sum(not check.passed for check in self.checks)
        total = counted(len(self.checks), "check")
        return printable("\n".join([*lines, f"{failed} of {total} failed" if failed else f"{total} passed"]))


def cause_lines(causes: Iterable[Cause]) -> list[str]:
    """Numbered causes; those that say the same of several subjects share a line."""
    subjects: dict[str, list[str]] = {}
    for cause in causes:
        subjects.setdefault(cause.message, []).append(cause.subject)
    return [f"{n}. {listed(names)}: {message}" for n, (message, names) in enumerate(subjects.items(), 1)]
