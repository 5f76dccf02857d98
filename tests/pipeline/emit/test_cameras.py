"""Cameras: both formats must show the same part of the world."""

import math

import mujoco
import numpy as np
import pytest
from lxml import etree
from scipy.spatial.transform import Rotation

from openarm_pipeline import InputError
from support.bench import bench, engines, inertial, two_sided

CAMERA = {"xyz": [0.1, 0.2, 0.3], "rpy": [0.3, -0.4, 1.1], "fovy": "60 deg", "resolution": [640, 480]}


def with_camera(folder, blocks=None, name="eye", **changes):
    return bench(folder, {"inertial": inertial(), "cameras": {name: CAMERA | changes}}, **(blocks or {}))


def test_a_point_falls_on_the_same_pixel_in_both_formats(tmp_path):
    model, _ = engines(with_camera(tmp_path))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    point, camera = np.array([0.5, 0.7, -1.0]), data.camera("eye")
    right, up, back = camera.xmat.reshape(3, 3).T @ (point - camera.xpos)
    in_mjcf = np.array([right, up]) / -back * 240 / math.tan(math.radians(model.camera("eye").fovy[0]) / 2)

    sensor = etree.parse(tmp_path / "out/urdf/bench/bench.urdf").find("gazebo[@reference='arm']/sensor[@name='eye']")
    pose = np.array(sensor.findtext("pose").split(), float)
    ahead, left, up = Rotation.from_euler("xyz", pose[3:]).inv().apply(point - pose[:3])
    in_urdf = np.array([-left, up]) / ahead * 320 / math.tan(float(sensor.findtext("camera/horizontal_fov")) / 2)

    assert back < 0 < ahead
    assert in_urdf == pytest.approx(in_mjcf, abs=1e-6)
    assert camera.xmat.reshape(3, 3) == pytest.approx(Rotation.from_euler("xyz", CAMERA["rpy"]).as_matrix())
    assert model.camera("eye").fovy[0] == pytest.approx(60)
    assert [sensor.findtext(f"camera/image/{side}") for side in ("width", "height")] == ["640", "480"]
    assert model.cam_resolution.tolist() == [[640, 480]]


@pytest.mark.parametrize("axis", "xyz")
def test_a_mirrored_camera_looks_the_mirrored_way_and_stays_upright(tmp_path, axis):
    model, _ = engines(with_camera(tmp_path, two_sided(axis=axis)))
    flip = np.where(np.arange(3) == "xyz".index(axis), -1, 1)
    image, original = (model.camera(f"{side}_eye") for side in ("left", "right"))
    turns = [Rotation.from_quat(each.quat, scalar_first=True).as_matrix() for each in (image, original)]
    assert image.pos == pytest.approx(flip * original.pos)
    assert turns[0][:, 1:] == pytest.approx(flip[:, None] * turns[1][:, 1:])


@pytest.mark.parametrize(
    ("change", "message"),
    [({"fovy": 66}, "radians"), ({"fovy": 0}, "between 0°"), ({"resolution": [640, 0]}, "resolution")],
)
def test_impossible_optics_are_refused(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        engines(with_camera(tmp_path, **change))
