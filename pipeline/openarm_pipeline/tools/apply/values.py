"""Write numbers into an attribute, sparing each one that already agrees to our twelve digits."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from openarm_pipeline.emit.numbers import DIGITS, coordinates, number, tensor_entries
from openarm_pipeline.tools.apply.text import Edit, Tag

READ_BACK = 1e-9  # how closely the engine must read a value that was written: relative, or in m


@dataclass(frozen=True)
class Figure:
    """A computed value, its text as the emitters write it, and one unit of that text's last digit."""

    value: float
    text: str
    unit: float

    def agrees(self, word: str) -> bool:
        try:
            return abs(float(word) - self.value) <= self.unit
        except ValueError:
            return False


def _last_digit(value: float) -> float:
    return 10.0 ** (math.floor(math.log10(abs(value))) + 1 - DIGITS) if value else 0.0


def plain(*values: float) -> list[Figure]:
    return [Figure(value, number(value), _last_digit(value)) for value in values]


def lengths(values: Iterable[float]) -> list[Figure]:
    return [Figure(value, coordinates([value]), max(10.0**-DIGITS, _last_digit(value))) for value in values]


def moments(values: Iterable[float]) -> list[Figure]:
    entries = list(values)
    unit = _last_digit(max(map(abs, entries)))
    return [Figure(value, text, unit) for value, text in zip(entries, tensor_entries(entries), strict=True)]


def as_text(figures: Iterable[Figure]) -> str:
    return " ".join(figure.text for figure in figures)


def agree(written: str | None, figures: Sequence[Figure]) -> bool:
    words = (written or "").split()
    return len(words) == len(figures) and all(map(Figure.agrees, figures, words))


def write(tag: Tag, key: str, figures: Sequence[Figure], absent: str | None = None) -> list[Edit]:
    """The spaces between numbers stay. `absent` is what the attribute means when it is left out."""
    written = tag.written(key)
    if agree(absent if written is None else written, figures):
        return []
    if written is None or len(written.split()) != len(figures):
        return tag.set(key, as_text(figures))
    words = (word if f.agrees(word) else f.text for f, word in zip(figures, written.split(), strict=True))
    return tag.set(key, re.sub(r"\S+", lambda _: next(words), written))
