import pytest
from hypothesis import given
from hypothesis import strategies as st

from openarm_pipeline.base.spatial import SpatialInertia
from openarm_pipeline.geometry import Part, select
from openarm_pipeline.geometry.step.names import numbered
from openarm_pipeline.tools.selectors import cover

PATHS = [
    "arm v3/wrist v12:1/M3x6_1",
    "arm v3/wrist v12:1/M3x6_2",
    "arm v3/wrist v12:1/motor/rotor",
    "arm v3/hand:1/M3x6_1",
    "arm v3/cbe3-6:9",
    "arm v3/cbe3-6:10",
    "arm v3/nut#1",
    "arm v3/nut#2",
    "arm v3/Part 1 <2>",
    "arm v3/[a]*",
    "arm v3/[a]b",
    "arm v3/clip v1 (1):1",
]


def parts_of(paths):
    return [Part(path, SpatialInertia()) for path in paths]


@pytest.mark.parametrize(
    ("pattern", "indices"),
    [
        ("wrist/M3x6_*", [0, 1]),
        ("M3x6_?", [0, 1, 3]),
        ("wrist", [0, 1, 2]),
        ("wrist:1/", [0, 1, 2]),
        ("wrist v12/motor", [2]),
        ("wrist v11", []),
        ("wrist/rotor", []),
        ("wrist/*/rotor", [2]),
        ("arm/**/rotor", [2]),
        ("wrist/**/M3x6_1", [0]),
        ("arm*rotor", []),
        ("/wrist", []),
        ("/arm/hand", [3]),
        ("**", range(12)),
        ("cbe3-6", [4, 5]),
        ("cbe3-6:9", [4]),
        ("cbe3-6:1", []),
        ("cbe3", []),
        ("nut", [6, 7]),
        ("nut#2", [7]),
        ("NUT", []),
        ("Part 1", [8]),
        ("[a]*", [9, 10]),
        ("arm v3/[a]*", [9]),
        ("clip (1)", [11]),
        ("clip", []),
        ("", []),
        ("*a" * 40 + "z", []),
    ],
)
def test_what_a_pattern_selects(pattern, indices):
    assert [part.path for part in select(parts_of(PATHS), pattern)] == [PATHS[index] for index in indices]


names = st.sampled_from(["a", "a v1", "a v2", "a:1", "a_1", "a_2", "*", "**", "?", "!a", "[a]", "a.", "ね"])
trees = st.recursive(st.none(), lambda below: st.lists(st.tuples(names, below), min_size=1, max_size=4), max_leaves=12)


def _paths(tree, path):
    if tree is None:
        return [path]
    unique = numbered([name for name, _ in tree])
    return [leaf for name, (_, below) in zip(unique, tree, strict=True) for leaf in _paths(below, f"{path}/{name}")]


@given(trees, st.randoms())
def test_any_part_and_any_set_of_parts_can_be_selected_exactly(tree, random):
    paths = _paths(tree, "a")
    parts = parts_of(paths)
    assert all(select(parts, part.path) == (part,) for part in parts)
    wanted = [path for path in paths if random.random() < 0.5]
    assert {part.path for pattern in cover(paths, wanted) for part in select(parts, pattern)} == set(wanted)
