"""Read a text file in whichever encoding an editor or a spreadsheet saved it."""

import codecs
import re
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.shown import shown

MAX_BYTES = 4_000_000

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{shown(path)}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{shown(path)}: larger than the limit of {MAX_BYTES // 1_000_000} MB")
    return data


def _is_japanese(data: bytes) -> bool:
    """Whether Shift-JIS makes words of it. Western text makes at most a lone kanji within a word, as in "l’arbre".

    chardet and charset-normalizer both misread a sheet with only a word or two of Japanese.
    """
    words = re.finditer(r"([A-Za-z]?)([^\x00-\x7f]+)(?=([A-Za-z]?))", data.decode("cp932", "replace"))
    # Kana, signs and the kanji in common use start with these bytes.
    counts = ((sum(0x81 <= c.encode("cp932", "replace")[0] <= 0x9F for c in word[2]), word) for word in words)
    return any(common > 1 or (common and not word[1] and not word[3]) for common, word in counts)


def _encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    if data[:200].count(0) > 2:
        return ("utf-16-be" if data[:200:2].count(0) > data[1:200:2].count(0) else "utf-16-le",)
    # Excel's plain "CSV" is in the code page of its Windows. Numbers are ASCII, so a wrong guess can garble only a
    # note or a name, and a name that matches nothing is an error.
    return ("utf-8", "cp932", "cp1252") if not data.isascii() and _is_japanese(data) else ("utf-8", "cp1252")


def read_text(path: Path) -> str:
    """The file's text, with `\\n` line ends and no byte order mark."""
    data = read_bytes(path)
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    raise InputError(f"{shown(path)}: not text in UTF-8, UTF-16, Windows-1252 or Shift-JIS; save it as UTF-8")


def open_text(path: Path) -> TextIO:
    """For a file too large to hold as text. Its start decides the encoding, so reading may raise `UnicodeError`."""
    try:
        with path.open("rb") as file:
            start = file.read(65536)
        *strict, fallback = _encodings(start)
        for encoding in strict:
            with suppress(UnicodeDecodeError):
                codecs.getincrementaldecoder(encoding)().decode(start)
                return path.open(encoding=encoding)
        return path.open(encoding=fallback)
    except OSError as error:
        raise InputError(error.strerror, file=path) from None
