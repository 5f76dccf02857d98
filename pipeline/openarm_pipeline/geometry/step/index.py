"""Where each record of a STEP file is, and which others it refers to, in arrays: a file has millions of them."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from openarm_pipeline.geometry.simplify import Indices

_RECORDS = re.compile(rb"(?:#\d{1,18}+=!?\w*+\([^;=]*+(?<=\));)*+")
_KIND = re.compile(rb"=(!?\w*)")
_NUMBER = re.compile(rb"#0*\d{1,18}")
_BLOCK_BYTES = 1_000_000
_ABSENT = -1


class Index:
    """Of data sections without blanks, comments or the content of strings. A row is a record's place in the file.

    A mention is a `#` with a number: first a record's own, then those that it refers to. `damaged` makes the
    error for a record's number and its fault.
    """

    def __init__(self, sections: Sequence[bytes], damaged: Callable[[int, str], Exception]) -> None:
        self._text, self._damaged = b"".join(sections), damaged
        self._codes: dict[bytes, int] = {}
        none = np.empty(0, np.int64)
        kinds, lengths, counts, mentions = [none], [none], [none], [none]
        previous = b"#0="
        for block in _blocks(sections):
            if (match := _RECORDS.match(block)) and match.end() < len(block):
                last = (match[0] or previous).rpartition(b"=")[0].rpartition(b"#")[2]
                raise damaged(int(last), "is followed by text that is no record")
            previous = block
            names = _KIND.findall(block)
            for name in dict.fromkeys(names):
                self._codes.setdefault(name, len(self._codes))
            kinds.append(np.fromiter(map(self._codes.__getitem__, names), np.int64, len(names)))
            places, numbers = _mentions(block)
            ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord(";")) + 1
            lengths.append(np.diff(ends, prepend=0))
            counts.append(np.diff(places.searchsorted(ends), prepend=0))
            mentions.append(numbers)
        self._kinds, self._mentions = np.concatenate(kinds), np.concatenate(mentions)
        self._starts, self._first_mention = (np.append(0, np.concatenate(x).cumsum()) for x in (lengths, counts))
        self._numbers = self._mentions[self._first_mention[:-1]]
        order = self._numbers.argsort(kind="stable")
        # The last entry is for numbers beyond all, so that a search always lands on one.
        self._rising, self._rows = np.append(self._numbers[order], np.iinfo(np.int64).max), np.append(order, _ABSENT)
        if len(twice := order[:-1][np.diff(self._rising[:-1]) == 0]):
            raise damaged(int(self._numbers[twice.min()]), "is defined twice")
        found = self._rising.searchsorted(self._mentions)
        self._targets = np.where(self._rising[found] == self._mentions, self._rows[found], _ABSENT)

    def absent(self) -> set[int]:
        """The numbers that are referred to, and that no record has."""
        return set(self._mentions[self._targets == _ABSENT].tolist())

    def of_kind(self, kind: str) -> list[int]:
        """The numbers of the records of a kind in upper case. That of a complex record is empty."""
        codes = [code for name, code in self._codes.items() if name.decode().upper() == kind]
        return [number for code in codes for number in self._numbers[self._kinds == code].tolist()]

    def record(self, number: int) -> tuple[bytes, bytes]:
        """Its kind, and its values in brackets."""
        row = self._row(number)
        kind, bracket, values = self._text[self._starts[row] : self._starts[row + 1] - 1].partition(b"(")
        return kind.partition(b"=")[2], bracket + values

    def _row(self, number: int) -> int:
        at = self._rising[:-1].searchsorted(number)
        if self._rows[at] == _ABSENT or self._rising[at] != number:
            raise self._damaged(number, "is referred to, but missing")
        return int(self._rows[at])

    def renumbered(self, roots: Sequence[int], first: int) -> bytes:
        """These records and all that they need, breadth first and numbered in that order from `first`."""
        new = np.zeros(len(self._numbers), np.int64)
        rows, found, targets = np.array(list(map(self._row, roots))), [], []
        while len(rows):
            new[rows] = np.arange(len(rows)) + first
            first += len(rows)
            mentions = _ranges(self._first_mention[rows], self._first_mention[rows + 1])
            mentioned = self._targets[mentions]
            if mentioned.min() == _ABSENT:
                raise self._damaged(int(self._mentions[mentions[mentioned.argmin()]]), "is referred to, but missing")
            found.append(rows)
            targets.append(mentioned)
            unseen = mentioned[new[mentioned] == 0]
            rows = unseen[np.sort(np.unique(unseen, return_index=True)[1])]
        rows = np.concatenate(found)
        spans = map(slice, self._starts[rows].tolist(), self._starts[rows + 1].tolist())
        template = _NUMBER.sub(b"#%d", b"".join(map(self._text.__getitem__, spans)).replace(b"%", b"%%"))
        return template % tuple(new[np.concatenate(targets)].tolist())


def _blocks(sections: Sequence[bytes]) -> Iterator[bytes]:
    """Runs of whole records: long enough to be worked on in bulk, and short enough to take little memory."""
    for section in sections:
        start = 0
        while start < len(section):
            end = section.find(b";", start + _BLOCK_BYTES) + 1 or len(section)
            yield section[start:end]
            start = end


def _mentions(block: bytes) -> tuple[Indices, Indices]:
    """The place and the number of each match of `_NUMBER`, read digit by digit for all at once."""
    digits = np.frombuffer(block, np.uint8) - np.uint8(ord("0"))  # any other byte gives 10 or more
    places = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("#")) + 1
    places = places[digits[places] < 10]
    numbers, unfinished, offset = np.zeros(len(places), np.int64), np.arange(len(places)), 0
    while len(unfinished):
        numbers[unfinished] = numbers[unfinished] * 10 + digits[places[unfinished] + offset]
        offset += 1
        unfinished = unfinished[(digits[places[unfinished] + offset] < 10) & (numbers[unfinished] < 10**17)]
    return places, numbers


def _ranges(starts: Indices, ends: Indices) -> Indices:
    """All of these ranges, one after another."""
    totals = (ends - starts).cumsum()
    joined: Indices = np.arange(totals[-1]) + (ends - totals).repeat(ends - starts)
    return joined
