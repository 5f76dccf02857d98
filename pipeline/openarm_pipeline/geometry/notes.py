"""What can be doubtful in a CAD file. Part tables hold these texts, so they stay as they are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from openarm_pipeline.base.warnings import BuildWarning
from openarm_validation.text.wording import listed

INSIDE_OUT = "a solid was inside out, and was corrected"
HEALED = "faces do not quite meet, so check the volume against the CAD system's"
OTHER_SIDE = "a face was built facing against the file, so check the volume against the CAD system's"
UNCONFIRMED = "a second method confirms the volume only to 0.5%"
NOT_AS_STATED = "the volume or centroid is not what the file itself states"
HIDDEN = "hidden in the CAD system, in whole or in part, and counted all the same"
INEXACT_SOLID = "a tessellated or procedural solid beside the exact ones adds nothing"
SURFACES_ONLY = "left out, having surfaces but no solid"
SURFACES_BESIDE = "the surfaces beside these parts' solids add nothing"
OPEN_SURFACES = "the open surfaces beside the closed ones add nothing"
NO_GEOMETRY = "left out, having no geometry"
DUPLICATE = "duplicated in the same place, and both count"
DUPLICATE_SOLID = "two solids of one part are duplicates in the same place, and both count"
NESTED = "a closed surface lies within another and faces the same way, so both count"
SEVERAL_BODIES = "the mesh has several bodies, and where they overlap both count"

OF_SURFACES = (SURFACES_ONLY, SURFACES_BESIDE)
SURFACES_ADVICE = (
    "if the surfaces are closed, name the part under `closed_surfaces` (with `parts`, give --closed-surfaces); "
    "else stitch them in the CAD system, or state the part's inertial"
)

_RULES = {
    "cad-inside-out": (INSIDE_OUT,),
    "cad-volume": (HEALED, OTHER_SIDE, UNCONFIRMED),
    "cad-stated": (NOT_AS_STATED,),
    "cad-hidden": (HIDDEN,),
    "cad-inexact-solid": (INEXACT_SOLID,),
    "cad-surfaces": (SURFACES_ONLY, SURFACES_BESIDE, OPEN_SURFACES),
    "cad-empty-part": (NO_GEOMETRY,),
    "cad-overlap": (DUPLICATE, DUPLICATE_SOLID, NESTED, SEVERAL_BODIES),
}
_MOST_NAMED = 5


@dataclass(frozen=True)
class Note:
    """About the part or assembly at `path`, or about the whole file if that is empty. `detail` has its figures."""

    path: str
    text: str
    detail: str = ""


def some(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    return listed(names, _MOST_NAMED)


def as_warnings(notes: Iterable[Note]) -> tuple[BuildWarning, ...]:
    """One for each kind of note, with the parts that it is about. The subject is left to the caller."""
    rules = {text: rule for rule, texts in _RULES.items() for text in texts}
    named: dict[str, list[str]] = defaultdict(list)
    for note in notes:
        named[note.text] += [f"{note.path} ({note.detail})" if note.detail else note.path] if note.path else []
    return tuple(
        BuildWarning(rules.get(text, "cad-file"), "", f"{text}: {some(paths)}" if paths else text)
        for text, paths in sorted(named.items())
    )
