"""The products of one STEP file: the solids of each, and where it places others."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Array, frozen
from openarm_pipeline.geometry.notes import some
from openarm_pipeline.geometry.step import placement
from openarm_pipeline.geometry.step.exchange import Exchange, Ref
from openarm_pipeline.geometry.step.names import instance_name, segment
from openarm_pipeline.geometry.step.solid import SHELLS, Solid
from openarm_pipeline.geometry.step.stated import Stated, read_hidden, read_stated

MOST_LEVELS = 100
MOST_PARTS = 100_000

_SOLIDS = {"MANIFOLD_SOLID_BREP", "BREP_WITH_VOIDS", "FACETED_BREP"}
_SURFACES = {"SHELL_BASED_SURFACE_MODEL", "FACE_BASED_SURFACE_MODEL", "TESSELLATED_SHELL"}
_SURFACES |= {"TRIANGULATED_SURFACE_SET", "COMPLEX_TRIANGULATED_SURFACE_SET"}
_INEXACT_SOLIDS = {"TESSELLATED_SOLID", "CSG_SOLID", "SOLID_REPLICA", "SWEPT_DISK_SOLID", "SECTIONED_SPINE"}
_INEXACT_SOLIDS |= {
    f"{sweep}_{profile}_SOLID"
    for sweep in ("EXTRUDED", "REVOLVED", "SURFACE_CURVE_SWEPT")
    for profile in ("AREA", "FACE")
}
_DEFINITIONS = ("PRODUCT_DEFINITION", "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS")


@dataclass(frozen=True, eq=False)
class Body:
    """A solid, and the matrix from its coordinates to its product's."""

    solid: Solid
    matrix: Array


@dataclass(frozen=True, eq=False)
class Instance:
    """`name` is empty if the file gives none that means something. `stated` is in the parent's coordinates."""

    name: str
    product: Product
    matrix: Array
    hidden: bool = False
    stated: tuple[Stated, ...] = ()


@dataclass(eq=False)
class Product:
    name: str
    stated: list[Stated] = field(default_factory=list)
    bodies: list[Body] = field(default_factory=list)
    shells: list[Body] = field(default_factory=list)
    """Of its surfaces, open or closed."""
    children: list[Instance] = field(default_factory=list)
    has_surfaces: bool = False
    has_inexact_solids: bool = False
    has_hidden_solids: bool = False
    documents: list[str] = field(default_factory=list)

    def absorb(self, other: Product, matrix: Array) -> None:
        """Take over the other's own geometry, which lies at `matrix`."""
        self.bodies += [Body(body.solid, matrix @ body.matrix) for body in other.bodies]
        self.shells += [Body(body.solid, matrix @ body.matrix) for body in other.shells]
        self.has_surfaces |= other.has_surfaces
        self.has_inexact_solids |= other.has_inexact_solids
        self.has_hidden_solids |= other.has_hidden_solids


def read_products(step: Exchange) -> tuple[list[Product], list[Product], list[str]]:
    """All products, those that no other one places, and remarks on the file. Refuses a structure with a hole."""
    try:
        reader = _Reader(step)
    except TypeError as error:
        raise InputError(
            f"the file is damaged: {error} stands where a record's number should", file=step.file
        ) from error
    products = list(reader.products.values())
    placed = {instance.product for product in products for instance in product.children}
    return products, [product for product in products if product not in placed], reader.remarks()


class _Reader:
    def __init__(self, step: Exchange) -> None:
        self.step = step
        self.stated, self.unreadable = read_stated(step)
        self.hidden = read_hidden(step)
        self.products = {n: Product(self._name(n), self.stated.get(n, [])) for n in step.all(*_DEFINITIONS)}
        self.usages = {number: self._usage(number) for number in step.all("NEXT_ASSEMBLY_USAGE_OCCURRENCE")}
        self.placements = dict(map(self._placement, step.all("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION")))
        self.reps: dict[int, list[int]] = defaultdict(list)  # of each product or usage
        self.aspects: dict[int, list[int]] = defaultdict(list)
        self._find_representations()
        self.owners = {rep: number for number in self.products for rep in self.reps[number]}
        self.placed = {(parent, child) for _, parent, child in self.usages.values()}
        self.assemblies = {parent for parent, _ in self.placed}
        self.links = self._find_links()
        self.reached: set[int] = set()
        self.visits = 0
        self._add_children()
        self._add_bodies()
        self._add_documents()

    def remarks(self) -> list[str]:
        loose = [n for n in self.step.all("TESSELLATED_SOLID") if n not in self.reached and self._is_inexact(n)]
        found = {
            "states volumes or centroids that cannot be read ({}); they were not checked": self.unreadable,
            "has tessellated solids that belong to no part ({}); they add nothing": loose,
        }
        return [text.format(some([f"#{n}" for n in numbers])) for text, numbers in found.items() if numbers]

    def _is_inexact(self, item: int) -> bool:
        """AP242 may give an exact solid a second time as triangles, and then links those to it or to its faces."""
        if "TESSELLATED_SOLID" not in self.step.kinds(item):
            return bool(self.step.kinds(item) & _INEXACT_SOLIDS)
        with self.step.reading(item):
            faces, link = self.step.values(item, "TESSELLATED_SOLID")[-2:]
            return link is None and not any(isinstance(self.step.values(face)[4], Ref) for face in faces[:1])

    def _name(self, definition: int) -> str:
        with self.step.reading(definition):
            formation = self.step.values(definition, "PRODUCT_DEFINITION")[2]
            identifier, name = self.step.values(self.step.values(formation, "PRODUCT_DEFINITION_FORMATION")[2])[:2]
        return segment(self.step.text(name)) or segment(self.step.text(identifier)) or "unnamed"

    def _usage(self, usage: int) -> tuple[str, int, int]:
        with self.step.reading(usage):
            *names, parent, child = self.step.values(usage, "PRODUCT_DEFINITION_RELATIONSHIP")[:5]
            identifier, name, description = map(self.step.text, names)
            for definition in (parent, child):
                if definition not in self.products:
                    raise ValueError(self.step.kinds(definition))
        return instance_name(name, description, identifier), parent, child

    def _placement(self, number: int) -> tuple[int, int]:
        with self.step.reading(number):
            relationship, shape = self.step.values(number)
            usage = self.step.values(shape)[2]
            if usage not in self.usages and "SPECIFIED_HIGHER_USAGE_OCCURRENCE" not in self.step.kinds(usage):
                raise self.step.damaged(number, "places something that is no instance of a part")
            return usage, relationship

    def _find_representations(self) -> None:
        for number in self.step.all("SHAPE_DEFINITION_REPRESENTATION"):
            with self.step.reading(number):
                definition, rep = self.step.values(number)
                if not self.step.kinds(definition) & {"PRODUCT_DEFINITION_SHAPE", "PROPERTY_DEFINITION"}:
                    continue
                subject = self.step.values(definition, "PROPERTY_DEFINITION")[2]
                if self.step.kinds(subject) == {"SHAPE_ASPECT"}:
                    self.aspects[self.step.values(self.step.values(subject)[2])[2]].append(rep)
                elif "PRODUCT_DEFINITION_SHAPE" in self.step.kinds(definition):
                    self.reps[subject].append(rep)

    def _find_links(self) -> dict[int, list[tuple[int, int]]]:
        """For each representation, the others that hold more of the same product, with the relationship."""
        links = defaultdict(list)
        for number in sorted(set(self.step.all("SHAPE_REPRESENTATION_RELATIONSHIP")) - set(self.placements.values())):
            first, second = placement.related(self.step, number)
            if {first, second} <= self.owners.keys() and len(self.step.kinds(number)) > 1:
                raise self.step.damaged(number, "places a part, but its instance is missing")
            links[first].append((second, number))
            links[second].append((first, number))
        return links

    def _linked(self, starts: list[int]) -> dict[int, Array]:
        """These representations and all that are linked to them, each with its matrix into the first."""
        found = {rep: np.eye(4) for rep in starts}
        queue = list(found)
        for rep in queue:
            for other, relationship in self.links.get(rep, []):
                if other not in found and other not in self.owners:
                    matrix = placement.relationship_matrix(self.step, relationship)
                    forward = placement.related(self.step, relationship)[1] == rep
                    found[other] = found[rep] @ (matrix if forward else np.linalg.inv(matrix))
                    queue.append(other)
        return found

    def _add_children(self) -> None:
        for usage, (name, parent, child) in self.usages.items():
            if usage in self.placements:
                matrix: Array | None = self._related_matrix(self.placements[usage], parent, child)
            else:
                matrix = self._mapped_matrix(usage, parent, child)
            if matrix is not None:
                hidden = not self.hidden.isdisjoint([usage, self.placements.get(usage), *self.reps[usage]])
                stated = tuple(self.stated.get(usage, ()))
                self.products[parent].children.append(Instance(name, self.products[child], matrix, hidden, stated))

    def _related_matrix(self, relationship: int, parent: int, child: int) -> Array:
        first, second = placement.related(self.step, relationship)
        matrix = placement.relationship_matrix(self.step, relationship)
        of_parent, of_child = self._linked(self.reps[parent]), self._linked(self.reps[child])
        if (first in of_parent or second in of_child) and not (first in of_child or second in of_parent):
            first, second, matrix = second, first, frozen(np.linalg.inv(matrix))
        return of_parent.get(second, np.eye(4)) @ matrix @ np.linalg.inv(of_child.get(first, np.eye(4)))

    def _mapped_matrix(self, usage: int, parent: int, child: int) -> Array | None:
        """The older way to place a part: a mapped item, in the usage's own representation or in the parent's."""
        of_child = self._linked(self.reps[child])
        for rep, X_PR in self._linked(self.reps[usage] + self.reps[parent]).items():
            for item in self._items(rep):
                if item not in self.reached and "MAPPED_ITEM" in self.step.kinds(item):
                    shown, X_RS = placement.mapped(self.step, item, rep)
                    if shown in of_child:
                        self.reached.add(item)
                        if item in self.hidden:
                            self.hidden.add(usage)
                        return X_PR @ X_RS @ np.linalg.inv(of_child[shown])
        if of_child or child in self.assemblies:
            raise self.step.damaged(usage, f"is an instance of {self.products[child].name!r} with no placement")
        return None  # an item of the bill of materials that has no shape, such as glue

    def _add_bodies(self) -> None:
        instances = frozenset(self.reached)
        for number in self.products:
            self._collect(number, self.reps[number], np.eye(4), instances, 0)
        for number in self.products:
            # An aspect mostly points at a solid that the product already has, to state its volume.
            for rep in self.aspects[number]:
                items = self._items(rep)
                if any(self.step.kinds(item) & _SOLIDS for item in items) and self.reached.isdisjoint(items):
                    self._collect(number, [rep], np.eye(4), instances, 0)
        for solid in self.step.all(*_SOLIDS):
            if solid not in self.reached:
                raise self.step.damaged(solid, "is a solid that belongs to no part")

    def _items(self, rep: int) -> list[int]:
        return placement.representation(self.step, rep)[0]

    def _collect(
        self, number: int, reps: list[int], X_PS: Array, instances: frozenset[int], level: int, hidden: bool = False
    ) -> None:
        product = self.products[number]
        self.visits += level > 0
        if level > MOST_LEVELS or self.visits > MOST_PARTS:
            raise InputError(f"the shape of {product.name!r} contains itself, or too many copies", file=self.step.file)
        seen = set()
        for rep, X_SR in self._linked(reps).items():
            items, context = placement.representation(self.step, rep)
            for item in items:
                if item in seen or item in instances:
                    continue
                seen.add(item)
                kinds = self.step.kinds(item)
                is_hidden = hidden or item in self.hidden or rep in self.hidden
                if kinds & _SOLIDS:
                    self.reached.add(item)
                    solid = Solid(self.step, item, context, tuple(self.stated.get(item, ())))
                    product.bodies.append(Body(solid, X_PS @ X_SR))
                    product.has_hidden_solids |= is_hidden
                elif kinds & _SURFACES:
                    product.has_surfaces = True
                    product.shells += [Body(Solid(self.step, s, context), X_PS @ X_SR) for s in self._shells(item)]
                elif self._is_inexact(item):
                    self.reached.add(item)
                    product.has_inexact_solids = True
                elif "MAPPED_ITEM" in kinds:
                    shown, X_RM = placement.mapped(self.step, item, rep)
                    owner, X_PM = self.owners.get(shown, number), X_PS @ X_SR @ X_RM
                    if owner == number:
                        self._collect(number, [shown], X_PM, instances, level + 1, is_hidden)
                    elif (number, owner) not in self.placed:  # else the file states one instance in both notations
                        product.children.append(Instance("", self.products[owner], X_PM, is_hidden))

    def _shells(self, surfaces: int) -> list[int]:
        """A surface may be damaged without harm to any solid, so what is missing of it is passed over."""
        listed = self.step.record(surfaces).get("SHELL_BASED_SURFACE_MODEL", [None])[-1]
        shells = [n for n in listed if isinstance(n, Ref)] if isinstance(listed, list) else []
        return [n for n in shells if n not in self.step.missing and self.step.kinds(n) <= SHELLS]

    def _add_documents(self) -> None:
        step, file_names = self.step, {}
        for number in step.all("DOCUMENT_FILE"):
            with step.reading(number):
                file_names[number] = step.text(step.values(number, "DOCUMENT")[0])
        for number in step.all("APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT"):
            with step.reading(number):
                name, *_, documents = step.values(number)
                file_names |= {document: step.text(name) for document in documents if step.text(name)}
        for number in step.all("APPLIED_DOCUMENT_REFERENCE", "CC_DESIGN_SPECIFICATION_REFERENCE"):
            with step.reading(number):
                document, _, subjects = step.values(number)
                for subject in subjects:
                    if subject in self.products and document in file_names:
                        self.products[subject].documents.append(file_names[document])
        for number in step.all("PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS"):
            with step.reading(number):
                for document in step.values(number, "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS")[-1]:
                    name = file_names.get(document) or step.text(step.values(document)[0])
                    self.products[number].documents.append(name)
