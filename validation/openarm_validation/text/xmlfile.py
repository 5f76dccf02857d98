"""Reading XML that somebody else wrote: no entities, no network, bounded size."""

import os
import re
from pathlib import Path
from typing import Any, TypeAlias
from xml.parsers import expat

from lxml import etree

from openarm_validation.text.errors import InputError

Element: TypeAlias = Any  # lxml ships no types

is_file = os.path.isfile  # unlike `Path.is_file`, it takes names that the system refuses, such as ones too long

MOST_BYTES = 64 * 2**20
# Against the standard, but common in robot files and accepted by every engine: <gazebo:tag> without xmlns, <!-- -- -->.
_TOLERATED = (etree.ErrorTypes.NS_ERR_UNDEFINED_NAMESPACE, etree.ErrorTypes.ERR_HYPHEN_IN_COMMENT)


def load_xml(path: Path) -> Element:
    """The root element, with comments and line numbers kept."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device may never end
            raise InputError("not a regular file", file=path)
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"larger than {MOST_BYTES // 2**20} MiB, which no robot description is", file=path)
        content = path.read_bytes()
    except OSError as error:
        raise InputError(error.strerror, file=path) from None
    try:
        root = parse_xml(content)
    except etree.XMLSyntaxError as error:
        raise InputError(f"not well-formed XML: {error.msg}", file=path, line=error.lineno) from None
    except expat.ExpatError as error:
        raise InputError(
            f"not well-formed XML: {expat.ErrorString(error.code)}", file=path, line=error.lineno
        ) from None
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and (names := [entity.name for entity in declarations.iterentities()]):
        raise InputError(
            f"declares the XML entity {names[0]!r}; engines expand none, so write its value out", file=path
        )
    return root


def _with_plain_declaration(content: bytes) -> bytes:
    """The engines skip `<?xml ...?>` unread, wherever blank space puts it. Keep its encoding, and the line numbers."""
    if not (found := re.match(rb"(?:\xef\xbb\xbf)?(?:\s*<\?xml(?:\s[^>]*)?\?>)+", content)):
        return content
    encoding = re.search(rb"""\sencoding\s*=\s*(["'])[\w.-]+\1""", found[0])
    stated = b" " + encoding[0][1:].replace(b"\n", b" ") if encoding and content[:1] != b"\xef" else b""
    return b'<?xml version="1.0"' + stated + b"?>" + b"\n" * found[0].count(b"\n") + content[found.end() :]


def parse_xml(content: bytes) -> Element:
    """For content that `load_xml` has accepted."""
    content = _with_plain_declaration(content)
    options = {"resolve_entities": False, "no_network": True, "load_dtd": False, "huge_tree": True}
    try:
        return etree.fromstring(content, etree.XMLParser(**options))
    except etree.XMLSyntaxError as error:
        if error.code not in _TOLERATED or b"<!ENTITY" in content:
            raise
    # lxml recovers from anything and reports only its first hundred errors, so a parser that knows no namespaces
    # first proves that nothing else is wrong.
    plain = re.sub(rb"(?s)(?<=<!--).*?(?=-->|\Z)", lambda comment: comment[0].replace(b"-", b" "), content)
    expat.ParserCreate().Parse(plain, True)
    return etree.fromstring(content, etree.XMLParser(recover=True, **options))
