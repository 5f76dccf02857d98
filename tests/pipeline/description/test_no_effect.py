"""Keys that are accepted, but change nothing where they stand."""

import pytest

from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from support.bench import bench, box_parts, inertial

ARM = {"inertial": inertial()}


def subjects(description):
    return [
        warning.subject for warning in derive(load_description(description)).warnings if warning.rule == "no-effect"
    ]


def test_a_hull_is_narrowed_only_with_select(tmp_path):
    hulls = [{}, {"without": "lid", "count": 7}, {"select": "*", "count": 1}]
    parts = box_parts(tmp_path, [((0.1, 0.1, 0.1), (0, 0, 0))], mass=1)
    found = subjects(bench(tmp_path, {"collisions": [{"hull": hull} for hull in hulls]}, **parts))
    assert found == ["links.arm.collisions.1.hull.without", "links.arm.collisions.1.hull.count"]


def test_a_count_multiplies_no_stated_part(tmp_path):
    parts = {
        "motors": {"link": "arm", "inertial": inertial(), "count": 2},
        "screws": {"link": "arm", "point": [0, 0, 0], "mass": "2 g", "count": 4},
        "block": {"link": "arm", "visuals": "box", "mass": "100 g", "count": 1},
    }
    found = subjects(bench(tmp_path, {"visuals": [{"box": [0.05] * 3}]}, parts=parts))
    assert found == ["parts.motors.count", "parts.screws.count"]


@pytest.mark.parametrize(("pair", "expected"), [(["arm", "post"], ["exclude.0"]), (["arm", "base"], [])])
def test_an_exclude_holds_only_within_a_chain(tmp_path, pair, expected):
    variants = {"bench": {"mounts": {"one": {"root": "base"}, "two": {"root": "post"}}}}
    assert subjects(bench(tmp_path, ARM, {"post": ARM}, exclude=[pair], world="world", variants=variants)) == expected


def test_a_unit_scales_no_box_and_a_pose_moves_no_cad_part(tmp_path):
    cad = box_parts(tmp_path, [((0.1, 0.1, 0.1), (0, 0, 0))])["cad"]
    visuals = [{"parts": "*", "xyz": [0, 0, 0.1], "rpy": [0, 0, 0]}, {"box": [1, 1, 1], "unit": "m"}]
    found = subjects(bench(tmp_path, ARM | {"visuals": visuals, "collisions": [{"sphere": 1, "unit": "cm"}]}, cad=cad))
    assert found == ["links.arm.visuals.0.xyz", "links.arm.collisions.0.unit"]
