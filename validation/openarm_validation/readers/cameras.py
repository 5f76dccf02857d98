"""Cameras that have a name: MJCF's own, and the Gazebo sensors with which a URDF holds them."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pinocchio

from openarm_validation.model.kinematics import pose, pose_from_wxyz
from openarm_validation.model.robot import Array, Camera, Link
from openarm_validation.results.values import Finding
from openarm_validation.text.xmlfile import Element

# A Gazebo sensor S looks along +X with +Z up.
_R_SC = np.array([[0.0, 0.0, -1.0], [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])
# With the defaults of SDFormat.
_FIGURES = {"horizontal_fov": "1.047", "image/width": "320", "image/height": "240"}


def mjcf_cameras(model: Any, bodies: list[str]) -> Iterator[Camera]:
    for i in range(model.ncam):
        if name := model.camera(i).name:
            X_LC = pose_from_wxyz(model.cam_quat[i], model.cam_pos[i])
            width, height = model.cam_resolution[i].tolist()
            resolution = None if width == height == 1 else (width, height)
            yield Camera(name, bodies[model.cam_bodyid[i]], X_LC, math.radians(model.cam_fovy[i]), resolution)


def urdf_cameras(root: Element, links: Mapping[str, Link], findings: list[Finding]) -> Iterator[Camera]:
    for sensor in root.xpath("gazebo[@reference]/sensor[@name][count(camera) = 1]") if links else ():
        name, link = sensor.get("name"), sensor.getparent().get("reference")
        try:
            if link not in links:
                raise ValueError(f"there is no link {link!r}")
            X_LS = _sdf_pose(sensor.find("pose")) @ _sdf_pose(sensor.find("camera/pose"))
            fov, width, height = (float(sensor.findtext(f"camera/{tag}") or text) for tag, text in _FIGURES.items())
            if not (fov > 0 and width >= 1 and height >= 1 and np.isfinite([fov, width, height, *X_LS.flat]).all()):
                raise ValueError("its pose must be finite, and its field of view, width and height above 0")
        except ValueError as error:
            findings.append(Finding("warning", "camera", name, f"is left out: {error}", sensor.sourceline))
            continue
        fovy = 2 * math.atan2(math.sin(fov / 2) * height / width, math.cos(fov / 2))
        yield Camera(name, link, X_LS @ pose(_R_SC, np.zeros(3)), fovy, (round(width), round(height)))


def _sdf_pose(element: Element | None) -> Array:
    if element is None or not (element.text or "").strip():
        return np.eye(4)
    values = np.array(element.text.split(), dtype=float)
    if len(values) != 6 or element.get("relative_to"):
        raise ValueError("its <pose> must be x, y, z, roll, pitch and yaw in the link's frame")
    angles = np.radians(values[3:]) if element.get("degrees") in ("true", "1") else values[3:]
    return pose(pinocchio.rpy.rpyToMatrix(angles), values[:3])
