"""Rays, round features, gaps and interference, against shapes whose answers are known in closed form."""

import math

import numpy as np
import pytest

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Pose, SpatialInertia
from openarm_pipeline.geometry.contact.interference import Interference
from openarm_pipeline.geometry.contact.rounds import Line, Round, bolt_circles, cylinders
from openarm_pipeline.geometry.contact.solid import Solid, clusters, nearest
from support.step_text import at, box_tensor

SKEW = at(0.3, -0.2, 0.1, rpy=(0.4, -0.7, 1.1))
Z = np.array([0.0, 0.0, 1.0])


def block(size, pose=None, name="block"):
    inertia = SpatialInertia(np.prod(size), tensor=box_tensor(size)).transformed(pose or Pose())
    return Solid(name, Solid.from_inertia(name, inertia).mesh, inertia)


def wall(radii, angles, inward=False, slant=0.0):
    """One face of a cylinder or cone, 10 mm long. With `slant`, its two rims' vertices do not line up."""
    rims = [
        [(r * math.cos(a + turn), r * math.sin(a + turn), z + slant * z * math.cos(a)) for a in angles]
        for r, z, turn in zip(radii, (0, 0.01), (0, slant / 3), strict=True)
    ]
    n = len(angles)
    faces = np.array([face for i in range(n - 1) for face in ((i, i + 1, n + i + 1), (i, n + i + 1, n + i))])
    return Mesh(np.vstack(rims), faces[:, ::-1] if inward else faces).transformed(SKEW)


def test_points_are_inside_a_turned_box_when_its_own_frame_says_so():
    size = np.array([0.01, 0.03, 0.07])
    local = np.random.default_rng(0).uniform(-size, size, (5000, 3))
    solid = block(size, SKEW)
    assert np.array_equal(solid.tree.contains(SKEW.apply(local)), (np.abs(local) < size / 2).all(axis=1))


def test_bodies_of_one_part_may_overlap_and_a_ray_may_run_along_their_edges():
    one, other = block((0.02, 0.03, 0.04)), block((0.02, 0.03, 0.04), at(0.01, 0, 0))
    both = Solid("both", Mesh.from_union([one.mesh, other.mesh]), one.inertia)
    assert both.tree.contains(np.outer([-0.011, -0.005, 0.005, 0.015, 0.021], (1, 0, 0))).tolist() == [0, 1, 1, 1, 0]


def test_facing_areas_and_gaps():
    large, small = block((0.05, 0.04, 0.01), SKEW), block((0.02, 0.012, 0.01), SKEW @ at(0.02, 0, 0.012))
    surface, gaps = small.facing(large, 0.003)
    assert surface.area == pytest.approx(0.015 * 0.012, rel=0.05) and gaps == pytest.approx(0.002, abs=1e-7)
    assert small.gap(large) == pytest.approx(0.002) and not small.facing(large, 0.0019)[0].area
    assert block((0.001, 0.002, 0.003), SKEW).gap(large) == 0, "one that lies within the other"


def test_clusters_follow_chains_of_neighbours():
    row = [block((0.01, 0.02, 0.03), at(x, 0, 0), str(x)) for x in (0, 0.022, 0.05, 0.011)]
    assert [[s.name for s in group] for group in clusters(row, lambda _: 0.002)] == [["0", "0.022", "0.011"], ["0.05"]]
    assert nearest(row[:2], row[2:3]) == (pytest.approx(0.018), row[1], row[2])


@pytest.mark.parametrize("slant", [0, 0.4])
def test_two_halves_are_one_bore_and_one_half_is_an_arc(slant):
    halves = [wall((0.004, 0.004), np.linspace(a, a + math.pi, 7), True, slant) for a in (0, math.pi)]
    (bore,) = cylinders(Mesh.from_union(halves))
    assert (bore.kind, bore.diameter) == ("bore", pytest.approx(0.008, abs=1e-8))
    assert bore.holds(Line(SKEW.position, SKEW.rotation @ Z), 1e-8, 1e-6)
    assert [found.kind for found in cylinders(halves[0])] == ["arc"]


def test_a_shaft_is_found_and_a_cone_or_a_box_is_not():
    angles = np.linspace(0, 2 * math.pi, 13)
    assert [found.kind for found in cylinders(wall((0.004, 0.004), angles))] == ["shaft"]
    assert cylinders(wall((0.004, 0.0042), angles)) == cylinders(block((0.01, 0.02, 0.03)).mesh) == []


def test_bolt_circles_are_evenly_spaced_holes():
    def circles(*points):
        holes = [Round(SKEW.apply((p.real, p.imag, 0)), SKEW.rotation @ Z, "bore", 0.003, 0.004) for p in points]
        return [(len(found.holes), round(found.diameter, 6)) for found in bolt_circles(holes)]

    inner, outer = (radius * np.exp(2j * np.pi * np.arange(n) / n) for radius, n in ((0.007, 3), (0.02, 8)))
    assert circles(*inner, *outer, 0j, 0.05 + 0.013j) == [(3, 0.014), (8, 0.04)]
    assert circles(0j, 0.02, 0.04j, 0.02 + 0.04j) == circles(0j, 0.01, 0.02) == []


def test_a_bar_turns_until_it_meets_a_wall_and_overlap_at_rest_does_not_count():
    bar, stop = block((0.1, 0.002, 0.01), at(0.05, 0, 0), "bar"), block((0.3, 0.02, 0.05), at(0, 0.06, 0), "stop")
    floor = block((0.3, 0.31, 0.01), at(0, 0, -0.009), "floor")
    line = Line(np.zeros(3), Z)
    interference = Interference.about(line, [stop, floor], [bar], 3e-4, 0)
    assert interference.clash(line.turn(math.radians(29))) is None  # the tip reaches the wall at 29.3°
    assert interference.clash(line.turn(math.radians(31))).fixed == "stop"
    assert Interference.about(line, [stop], [bar], 3e-4, 0.11).clash(line.turn(math.radians(40))) is None
