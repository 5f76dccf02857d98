"""What `apply` is asked, what it plans and what it returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from openarm_pipeline.tools.apply.text import Edit
from openarm_validation.model.robot import Model
from openarm_validation.text.json_output import JsonResult
from openarm_validation.text.wording import counted, listed, printable


@dataclass(frozen=True)
class Choices:
    """What the user says where a file cannot. `mapping` and `prefixes` go from our names to the file's.

    `skip`, `merge` and `moved` hold patterns of our names: links to leave alone, links whose mass the file keeps in
    another, and links that have our frame but sit elsewhere.
    """

    variant: str | None = None
    mapping: Mapping[str, str] = field(default_factory=dict)
    prefixes: tuple[str, str] = ("", "")
    skip: tuple[str, ...] = ()
    merge: tuple[str, ...] = ()
    moved: tuple[str, ...] = ()


def among(name: str, patterns: Sequence[str]) -> bool:
    return any(name == pattern or fnmatchcase(name, pattern) for pattern in patterns)


@dataclass(frozen=True)
class Remark:
    subject: str
    message: str


@dataclass(frozen=True)
class Change:
    """The edits for one body, joint or actuator of a file, and a test of the model that is read from the result."""

    subject: str
    what: str
    edits: Sequence[Edit]
    holds: Callable[[Model], bool]


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)
    unplaced: list[Remark] = field(default_factory=list)

    def note(self, subject: str, message: str) -> None:
        self.notes.append(Remark(subject, message))

    def refuse(self, subject: str, message: str) -> None:
        self.unplaced.append(Remark(subject, message))


@dataclass(frozen=True)
class AppliedModel:
    """One file that was named. `changed` and `agreed` say which values of each subject they mean."""

    path: str
    variant: str
    changed: tuple[Remark, ...]
    agreed: tuple[Remark, ...]
    notes: tuple[Remark, ...]
    unplaced: tuple[Remark, ...]

    def as_text(self) -> str:
        tally = f"{len(self.changed)} changed, {len(self.agreed)} already right, {len(self.unplaced)} not placed"
        lines = [f"{self.path} (variant {self.variant}): {tally}"]
        for label, remarks in (("changed", self.changed), ("note", self.notes), ("NOT PLACED", self.unplaced)):
            subjects: dict[str, list[str]] = {}
            for remark in remarks:
                subjects.setdefault(remark.message, []).append(remark.subject)
            most = len(remarks) if label == "NOT PLACED" else 8
            lines += (f"  {label}: {listed(names, most)}: {message}" for message, names in subjects.items())
        return printable("\n".join(lines))


@dataclass(frozen=True)
class ApplyResult(JsonResult):
    models: tuple[AppliedModel, ...]
    files: tuple[str, ...]
    """The files that differ from what they should hold, or did until written; included ones among them."""
    diff: str
    written: bool

    @property
    def passed(self) -> bool:
        """Whether every value found its place."""
        return not any(model.unplaced for model in self.models)

    def as_text(self) -> str:
        files = f"{counted(len(self.files), 'file')}: {printable(', '.join(self.files))}"
        verdict = f"Wrote {files}" if self.written else f"Wrote nothing; --write changes {files}"
        blocks = [*(model.as_text() for model in self.models), verdict if self.files else "Nothing to change."]
        return self.diff + "\n" * bool(self.diff) + "\n".join(blocks)
