"""Short names for parts, which their copies share."""

from collections import Counter
from collections.abc import Sequence

from openarm_pipeline.geometry import Part
from openarm_pipeline.geometry.patterns import bare_name
from openarm_pipeline.tools.init.assembly.components import Component
from openarm_pipeline.tools.init.starter import plain_word, unused


def _word(path: str, parts: Sequence[Part], qualified: bool = False) -> str:
    """A name for a description. A part that is alone in its sub-assembly goes by that one's, which says more.

    A `qualified` one starts with the name of its sub-assembly.
    """
    above = path.rpartition("/")[0]
    if "/" in above and all(p.path == path for p in parts if p.path.startswith(f"{above}/")):
        path = above
    segments = path.split("/")[1:] or [path]
    return plain_word("_".join(map(bare_name, segments[-2 if qualified else -1 :])), "part")


def kind_names(components: Sequence[Component], parts: Sequence[Part]) -> dict[Component, str]:
    """A name for each, which its copies share."""
    firsts: list[Component] = []
    first_of = {}
    for component in components:
        first_of[component] = next(filter(component.is_copy_of, firsts), component)
        firsts += [component] if first_of[component] is component else []
    words, taken = Counter(_word(first.path, parts) for first in firsts), set[str]()
    names = {first: unused(_word(first.path, parts, words[_word(first.path, parts)] > 1), taken) for first in firsts}
    return {component: names[first] for component, first in first_of.items()}
