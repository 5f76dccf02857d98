import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from openarm_pipeline.base.spatial import Pose, SpatialInertia


def triples(low, high):
    return st.tuples(*[st.floats(low, high)] * 3)


def box(mass, sides, pose):
    squares = np.square(sides)
    return SpatialInertia(mass, tensor=np.diag(mass / 12 * (squares.sum() - squares))).transformed(pose)


angles = st.one_of(st.floats(-3.2, 3.2), st.sampled_from([0, np.pi / 2, -np.pi / 2, np.pi, np.pi / 2 - 1e-9]))
poses = st.builds(Pose.from_xyz_rpy, triples(-1, 1), st.tuples(angles, angles, angles))
bodies = st.builds(box, st.floats(0.01, 10), triples(0.01, 1), poses)


def assert_same(a, b):
    assert a.mass == pytest.approx(b.mass, rel=1e-12)
    assert_allclose(a.com, b.com, atol=1e-12)
    assert_allclose(a.tensor, b.tensor, atol=1e-11)


@given(st.tuples(angles, angles, angles))
def test_rpy_and_quaternion_agree_with_scipy(rpy):
    pose, expected = Pose.from_xyz_rpy(rpy=rpy), Rotation.from_euler("xyz", rpy).as_matrix()
    assert_allclose(pose.rotation, expected, atol=1e-14)
    assert_allclose(Rotation.from_quat(pose.as_wxyz(), scalar_first=True).as_matrix(), expected, atol=1e-14)
    assert_allclose(Rotation.from_euler("xyz", pose.as_rpy()).as_matrix(), expected, atol=1e-13)


@given(poses, triples(-1, 1))
def test_a_pose_and_its_inverse_cancel(pose, point):
    assert_allclose((pose.inverse() @ pose).apply(point), point, atol=1e-14)


@given(st.lists(bodies, min_size=2, max_size=5), poses)
def test_sums_ignore_order_and_commute_with_transforms(pieces, pose):
    whole = SpatialInertia.from_sum(pieces)
    assert_same(whole, SpatialInertia.from_sum(reversed(pieces)))
    assert_same(whole.transformed(pose), SpatialInertia.from_sum(piece.transformed(pose) for piece in pieces))
    assert whole.impossibility() is None


@given(bodies, poses, st.sampled_from("xyz"))
def test_mirroring_twice_changes_nothing_and_commutes_with_mirrored_poses(body, pose, axis):
    assert_same(body.mirrored(axis).mirrored(axis), body)
    assert_same(body.transformed(pose).mirrored(axis), body.mirrored(axis).transformed(pose.mirrored(axis)))


@given(triples(0.01, 1), st.floats(0.1, 0.9))
def test_a_box_cut_in_two_sums_to_the_box(sides, cut):
    x, y, z = sides
    first = box(cut, (x * cut, y, z), Pose(position=(x * (cut - 1) / 2, 0, 0)))
    second = box(1 - cut, (x * (1 - cut), y, z), Pose(position=(x * cut / 2, 0, 0)))
    assert_same(SpatialInertia.from_sum([first, second]), box(1, sides, Pose()))


@pytest.mark.parametrize(
    ("mass", "moments", "reason"),
    [
        (-1, (1, 1, 1), "mass is -1"),
        (0, (1, 1, 1), "mass is 0"),
        (1, (0, 1, 1), "above zero"),
        (1, (1, 1, 2.001), "add up"),
    ],
)
def test_impossible_inertias_say_why(mass, moments, reason):
    assert reason in SpatialInertia(mass, tensor=np.diag(moments)).impossibility()


def test_a_flat_plate_and_a_bare_frame_are_possible():
    assert SpatialInertia(1, tensor=np.diag([1, 2, 3])).impossibility() is None
    assert SpatialInertia().impossibility() is None
