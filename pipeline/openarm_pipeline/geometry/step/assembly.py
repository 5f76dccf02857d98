"""A STEP file and the files that it refers to, flattened to placed parts with unique paths."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.geometry.notes import Note, some
from openarm_pipeline.geometry.source import read_content
from openarm_pipeline.geometry.step.exchange import Exchange
from openarm_pipeline.geometry.step.names import numbered
from openarm_pipeline.geometry.step.products import MOST_LEVELS, MOST_PARTS, Body, Instance, Product, read_products
from openarm_pipeline.geometry.step.stated import Stated

# The last segment for the solids that an assembly has beside its components, so that no path is a prefix of another.
OWN_BODIES = "(bodies)"

# Open CASCADE exports each body of a part as a product of one of these names.
_BODY_NAMES = {"SOLID", "COMPOUND", "COMPSOLID", "SHELL", "FACE", "WIRE", "EDGE", "VERTEX"}
_NOT_GEOMETRY = re.compile(r"|.*\.(pdf|docx?|xlsx?|txt|dwg|dxf|png|jpe?g|html?)", re.IGNORECASE)
_ENCODINGS = {"cp932": "Shift-JIS", "gbk": "GBK", "cp1252": "Windows-1252", "latin-1": "Latin-1"}


@dataclass(frozen=True, eq=False)
class Leaf:
    """A placed product. One without bodies is here too, so that it can be reported."""

    path: str
    product: Product
    shape: str
    pose: Pose
    hidden: bool
    """Whether its instance, or one above it, is."""


@dataclass(frozen=True, eq=False)
class Statement:
    """What the file states, in its own axes, of the part or assembly at `path`, which is made of these `leaves`."""

    path: str
    leaves: range
    stated: Stated


class Assembly:
    """`leaves` in tree order, the bodies of each of their `shapes`, the other `files` read, and `notes`.

    `shells` holds each shape's surfaces, and `statements` the volumes and centroids that the file states.
    """

    def __init__(self, file: Path) -> None:
        self.file = file
        self.notes: list[Note] = []
        self.shapes: dict[str, list[Body]] = {}
        self.shells: dict[str, list[Body]] = {}
        self.leaves: list[Leaf] = []
        self.statements: list[Statement] = []
        self._roots: dict[Path, list[Product]] = {}
        self._products: list[Product] = []
        self._absent: list[str] = []
        self._sizes: dict[Product, tuple[int, int]] = {}
        roots = self._load(file)
        if self._absent:
            absent = list(dict.fromkeys(self._absent))
            raise InputError(
                f"its parts are in external files, and {len(absent)} of those are missing: {some(absent)}; "
                "put them beside it, or export the assembly as one file",
                file=file,
            )
        for product in self._products:  # not only the roots: a cycle has none
            self._measure(product, 0)
        if sum(self._sizes[root][0] for root in roots) > MOST_PARTS:
            raise InputError(f"places more than the limit of {MOST_PARTS} parts; export a sub-assembly", file=file)
        for product in self._sizes:  # children come first
            _absorb_bodies(product)
        self._keys = dict(zip(self._products, numbered([product.name for product in self._products]), strict=True))
        top = Product("", children=[Instance("", root, np.eye(4)) for root in roots])
        if roots:
            self._walk(top, "", np.eye(4), False, [])
        self.files = [Path(os.path.relpath(path, file.parent)).as_posix() for path in self._roots if path != file]

    def _load(self, file: Path, level: int = 0) -> list[Product]:
        if file in self._roots:
            return self._roots[file]
        if level > MOST_LEVELS:
            raise InputError(f"external files nest deeper than the limit of {MOST_LEVELS} levels", file=self.file)
        step = Exchange(file, read_content(file))
        products, self._roots[file], remarks = read_products(step)
        self._products += products
        self._add_notes(step, products, remarks)
        for product in products:
            if not product.bodies and not product.children:
                self._attach_external(product, file, level)
        return self._roots[file]

    def _add_notes(self, step: Exchange, products: list[Product], remarks: list[str]) -> None:
        where = "the file" if step.file == self.file else step.file.name
        self.notes += [Note("", f"{where} {remark}") for remark in remarks]
        if step.missing:
            numbers = some([f"#{number}" for number in sorted(step.missing)])
            self.notes.append(Note("", f"{where} refers to records that it lacks ({numbers}); no part read needs them"))
        names = (name for product in products for name in (product.name, *(child.name for child in product.children)))
        if step.guessed_encoding and not all(name.isascii() for name in names):
            encoding = _ENCODINGS[step.guessed_encoding]
            self.notes.append(
                Note("", f"{where} does not state the encoding of its names; they were read as {encoding}")
            )

    def _attach_external(self, product: Product, file: Path, level: int) -> None:
        names = [name for name in product.documents if not _NOT_GEOMETRY.fullmatch(name)]
        found = next(filter(None, (_find(name, file.parent) for name in names)), None)
        if found is None:
            self._absent += names[:1]
            return
        roots = self._load(found, level + 1)
        if len(roots) == 1 and roots[0] is not product:
            (root,) = roots
            product.absorb(root, np.eye(4))
            product.children, product.stated = list(root.children), product.stated + root.stated
        else:
            product.children = [Instance("", root, np.eye(4)) for root in roots]

    def _measure(self, product: Product, level: int) -> tuple[int, int]:
        """The number of leaves and of levels, without expanding repeats."""
        if product not in self._sizes and level <= MOST_LEVELS:
            below = [self._measure(child.product, level + 1) for child in product.children]
            count = sum(leaves for leaves, _ in below) + (bool(product.bodies) or not below)
            self._sizes[product] = count, 1 + max((levels for _, levels in below), default=0)
        if level > MOST_LEVELS or self._sizes[product][1] > MOST_LEVELS:
            raise InputError(
                f"{product.name!r} contains itself, or nests beyond the limit of {MOST_LEVELS} levels",
                file=self.file,
            )
        return self._sizes[product]

    def _walk(self, product: Product, path: str, matrix: Array, hidden: bool, of_instance: list[Stated]) -> None:
        first = len(self.leaves)
        own = [OWN_BODIES] if product.bodies or product.has_surfaces or product.has_inexact_solids else []
        names = numbered([child.name or child.product.name for child in product.children] + own)
        prefix = f"{path}/" if path else ""
        if own or not product.children:
            self.leaves.append(self._leaf(product, prefix + names[-1] if product.children else path, matrix, hidden))
        for name, child in zip(names, product.children, strict=False):
            stated = [figures.moved(matrix) for figures in child.stated]
            self._walk(child.product, prefix + name, matrix @ child.matrix, hidden or child.hidden, stated)
        stated = [*(figures.moved(matrix) for figures in product.stated), *of_instance]
        self.statements += [Statement(path, range(first, len(self.leaves)), figures) for figures in stated]

    def _leaf(self, product: Product, path: str, matrix: Array, hidden: bool) -> Leaf:
        """A pose is rigid, so a mirrored or scaled copy is a shape of its own."""
        scale = float(np.cbrt(np.linalg.det(matrix[:3, :3])))
        key = self._keys[product]
        if abs(scale - 1) < 1e-9:
            scale = 1.0
        else:
            key += f"/scaled {scale:.9g}"
        if key not in self.shapes:
            stretch = np.diag([scale, scale, scale, 1.0])
            self.shapes[key] = [Body(body.solid, stretch @ body.matrix) for body in product.bodies]
            self.shells[key] = [Body(body.solid, stretch @ body.matrix) for body in product.shells]
        return Leaf(path, product, key, Pose(matrix[:3, :3] / scale, matrix[:3, 3]), hidden)


def _absorb_bodies(product: Product) -> None:
    components = []
    for child in product.children:
        inner = child.product
        if inner.name in _BODY_NAMES and child.name in ("", inner.name) and not inner.children:
            product.absorb(inner, child.matrix)
            product.has_hidden_solids |= child.hidden and bool(inner.bodies)
        else:
            components.append(child)
    product.children = components


def _find(name: str, folder: Path) -> Path | None:
    """An external file, at its relative path or else beside the assembly. Its author's disk ignored letter case."""
    written = PureWindowsPath(name)
    relative = folder.joinpath(*written.parts)
    if not written.anchor and os.path.isfile(relative):  # noqa: PTH113 (Path.is_file raises on an overlong name)
        return Path(os.path.normpath(relative))
    beside = (path for path in sorted(folder.iterdir()) if path.name.casefold() == written.name.casefold())
    return next(beside, None)
