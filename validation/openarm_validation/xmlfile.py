"""Reading XML that somebody else wrote: no entities, no network, bounded size."""

from pathlib import Path
from typing import Any, TypeAlias

from lxml import etree

from openarm_validation.errors import InputError

Element: TypeAlias = Any  # lxml ships no types

MOST_BYTES = 64 * 2**20


def load_xml(path: Path) -> Element:
    """The root element, with comments and line numbers kept."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device may never end
            raise InputError(f"{path}: not a regular file")
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path}: larger than {MOST_BYTES // 2**20} MiB, which no robot description is")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, huge_tree=True)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path}:{error.lineno}: not well-formed XML: {error.msg}") from None
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and (names := [entity.name for entity in declarations.iterentities()]):
        raise InputError(f"{path}: declares the XML entity {names[0]!r}; engines expand none, so write its value out")
    return root


def is_file(path: Path) -> bool:
    """`Path.is_file`, for names that the system may refuse, such as ones too long."""
    try:
        return path.is_file()
    except OSError:
        return False
