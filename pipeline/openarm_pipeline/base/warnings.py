"""Doubts about an input that builds all the same."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BuildWarning:
    """A description answers one under `accept`, by its `rule` and `subject`, so both must be short and stable."""

    rule: str
    subject: str
    message: str
    reason: str | None = None
    """Why the description accepts it, if it does."""

    def __str__(self) -> str:
        return f"{self.subject}: {self.message}" if self.subject else self.message
