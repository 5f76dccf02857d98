"""From a STEP file's strings to the segments of a path."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

_ESCAPE = re.compile(
    r"\\X2\\((?:[0-9A-F]{4})*)\\X0\\|\\X4\\((?:[0-9A-F]{8})*)\\X0\\|\\X\\([0-9A-F]{2})|\\S\\(.)|\\P([A-I])\\|\\\\",
    re.IGNORECASE,
)
# What exporters write for an instance that nobody named.
_NO_NAME = re.compile(r"|\d+|NAUO\d*|=>.*|NONE|UNKNOWN|Next assembly (relationship|usage occurrence)", re.IGNORECASE)
_KANA = re.compile("[\u3041-\u30ff]")
_HALF_WIDTH_OR_PRIVATE = re.compile("[\uff61-\uff9f\ue000-\uf8ff]")
_RUN_OF_HIGH_BYTES = re.compile(rb"[\x80-\xff]{3}|[\x81-\x9f][\x40-\xfc][\x81-\x9f]")


def decode_strings(strings: Sequence[bytes]) -> tuple[list[str], str | None]:
    """The strings as text, and the encoding that was guessed for those that are not UTF-8, if there are any."""
    unwrapped = [string.translate(None, b"\r\n").replace(b"''", b"'") for string in strings]
    legacy = [string for string in unwrapped if _decoded(string, "utf-8") is None]
    encoding = _guess_encoding(legacy) if legacy else None
    texts = (_decoded(string, "utf-8") or string.decode(encoding or "utf-8") for string in unwrapped)
    return [_unescaped(text) if "\\" in text else text for text in texts], encoding


def _decoded(string: bytes, encoding: str) -> str | None:
    try:
        return string.decode(encoding)
    except UnicodeDecodeError:
        return None


def _guess_encoding(strings: Sequence[bytes]) -> str:
    """The file does not say. Whichever is chosen, different bytes give different names."""
    joined = b" ".join(strings)
    japanese = _decoded(joined, "cp932")
    if japanese and _KANA.search(japanese):
        return "cp932"
    if _RUN_OF_HIGH_BYTES.search(joined):  # European words have accents one or two at a time
        if japanese and not _HALF_WIDTH_OR_PRIVATE.search(japanese):
            return "cp932"
        if _decoded(joined, "gbk"):
            return "gbk"
        if japanese:
            return "cp932"
    return "cp1252" if _decoded(joined, "cp1252") else "latin-1"


def _unescaped(text: str) -> str:
    page = "iso8859-1"

    def replace(match: re.Match[str]) -> str:
        nonlocal page
        utf16, utf32, byte, shifted, new_page = match.groups()
        if utf16 is not None:
            return bytes.fromhex(utf16).decode("utf-16-be", errors="replace")
        if utf32 is not None:
            return bytes.fromhex(utf32).decode("utf-32-be", errors="replace")
        if byte:
            return chr(int(byte, 16))
        if shifted:
            return bytes([ord(shifted) & 0x7F | 0x80]).decode(page, errors="replace")
        if new_page:
            page = f"iso8859-{ord(new_page.upper()) - ord('A') + 1}"
            return ""
        return "\\"

    return _ESCAPE.sub(replace, text)


def segment(name: str) -> str:
    """A name that is safe within a path and on a terminal."""
    visible = "".join(" " if unicodedata.category(char) in ("Cc", "Zl", "Zp", "Cs") else char for char in name)
    return unicodedata.normalize("NFC", visible).replace("/", "_").strip()


def instance_name(*candidates: str) -> str:
    """The first candidate that means something, or nothing."""
    return next((name for name in map(segment, candidates) if not _NO_NAME.fullmatch(name)), "")


def numbered(names: Sequence[str]) -> list[str]:
    """The names, with `#1`, `#2`, … after those that repeat."""
    counts, taken = Counter(names), set(names)
    last: Counter[str] = Counter()
    unique = []
    for name in names:
        candidate = name
        while counts[name] > 1 and candidate in taken:
            last[name] += 1
            candidate = f"{name}#{last[name]}"
        taken.add(candidate)
        unique.append(candidate)
    return unique
