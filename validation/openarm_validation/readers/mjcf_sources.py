"""Checking an MJCF, and every file that it pulls in, before MuJoCo parses them."""

import math
import re
from pathlib import Path

from lxml import etree

from openarm_validation.text.errors import InputError
from openarm_validation.text.xmlfile import Element, is_file, load_xml

MOST_ELEMENTS = 200_000
_MOST_NESTING = 32
_MOST_ARENA = 4 * 2**30
_MOST_PIXELS = 2**27


def vet_sources(path: Path, root: Element) -> dict[Path, Element]:
    """Every XML file of the model, the main one first. Refuses URLs, cycles, and models that expand without bound."""
    sources = _Sources()
    sources.count_file(path, root, path.parent, ())
    return sources.documents


class _Sources:
    def __init__(self) -> None:
        self.documents: dict[Path, Element] = {}
        self._counts: dict[Path, int] = {}
        self._largest_asset = 0

    def count_file(self, path: Path, root: Element, main: Path, above: tuple[Path, ...]) -> int:
        """An upper bound on the elements that a file expands to."""
        self.documents[path] = root
        chain = (*above, path.resolve())
        total = 0
        # Assets and includes come first, since an <attach> copies a model that may be declared after it.
        pulled = {element: self._count_pulled(path, element, main, chain) for element in root.iter("include", "model")}
        waiting = [(root, 1)]
        while waiting:
            element, copies = waiting.pop()
            _refuse_huge_buffers(path, element)
            if element.tag in ("replicate", "composite", "flexcomp"):
                copies *= _product(element.get("count", ""))
            total += copies * (1 + (self._largest_asset if element.tag == "attach" else pulled.get(element, 0)))
            if total > MOST_ELEMENTS:
                raise InputError(
                    f"the model expands to over {MOST_ELEMENTS} elements", file=path, line=element.sourceline
                )
            waiting += [(child, copies) for child in element.iterchildren(etree.Element)]
        return total

    def _count_pulled(self, path: Path, element: Element, main: Path, chain: tuple[Path, ...]) -> int:
        written = element.get("file", "")

        def refusal(cause: str) -> InputError:
            return InputError(f'<{element.tag} file="{written}">{cause}', file=path, line=element.sourceline)

        if re.match(r"[A-Za-z][\w+.-]+:", written):
            raise refusal(" is a URL; only local files are read")
        # MuJoCo looks beside the main file, then beside the one that holds the element.
        target = next((folder / written for folder in (main, path.parent) if is_file(folder / written)), None)
        if target is None:
            raise refusal(": no such file")
        key = target.resolve()
        if key in chain or len(chain) > _MOST_NESTING:
            raise refusal(f" includes itself, or lies more than {_MOST_NESTING} files deep")
        if key not in self._counts:
            folder = target.parent if element.tag == "model" else main
            self._counts[key] = self.count_file(target, load_xml(target), folder, chain)
        if element.tag == "model":
            self._largest_asset = max(self._largest_asset, self._counts[key])
        return self._counts[key]


def _product(text: str) -> int:
    return math.prod(max(int(word[:18]), 1) for word in re.findall(r"[0-9]+", text))


def _refuse_huge_buffers(path: Path, element: Element) -> None:
    if element.tag == "size":
        memory = re.fullmatch(r"\s*([0-9]+)\s*([KMGTPE]?)\s*", element.get("memory", "").upper())
        arena = _product(memory[1]) * 1024 ** " KMGTPE".index(memory[2] or " ") if memory else 0
        counts = [_product(value) for key, value in element.attrib.items() if key not in ("memory", "nstack")]
        huge = arena > _MOST_ARENA or max(counts, default=0) > MOST_ELEMENTS
    elif element.tag in ("texture", "hfield"):
        huge = _product(" ".join(element.get(key, "") for key in ("width", "height", "nrow", "ncol"))) > _MOST_PIXELS
    else:
        huge = False
    if huge:
        raise InputError(
            f"this <{element.tag}> asks for more memory than a check may use", file=path, line=element.sourceline
        )
