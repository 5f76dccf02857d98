"""Renders the manual's pictures. Without a screen, set MUJOCO_GL to `egl` or `osmesa`.

Given a checkout of enactic/openarm_mujoco for the V1, and then one for the V2, it also writes each robot beside its
official meshes to the working directory.
"""

import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from openarm_pipeline import build, model_path

IMAGES = Path(__file__).with_name("images")
_OVERSAMPLING = 2

Pixels = NDArray[np.uint8]


@dataclass(frozen=True)
class View:
    target: tuple[float, float, float] = (0.1, 0, 0.4)
    distance: float = 1.25
    azimuth: float = 148
    elevation: float = -14
    size: tuple[int, int] = (480, 600)


_HAND = View((0.33, 0.15, 0.48), 0.36, 120, -25)


def render(scene: Path, view: View, layer: str = "visual") -> Pixels:
    """The scene at its key `home`, showing the layer `visual`, `collision` or `inertia`."""
    model = mujoco.MjModel.from_xml_path(str(scene))
    width, height = (side * _OVERSAMPLING for side in view.size)
    model.vis.global_.offwidth, model.vis.global_.offheight = width, height
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key("home").id)
    mujoco.mj_forward(model, data)
    camera, options = mujoco.MjvCamera(), mujoco.MjvOption()
    camera.lookat, camera.distance = view.target, view.distance
    camera.azimuth, camera.elevation = view.azimuth, view.elevation
    options.sitegroup[:] = 0
    options.geomgroup[2:4] = layer != "collision", layer == "collision"
    options.flags[mujoco.mjtVisFlag.mjVIS_INERTIA] = layer == "inertia"
    options.flags[mujoco.mjtVisFlag.mjVIS_TRANSPARENT] = layer == "inertia"
    with mujoco.Renderer(model, height, width) as renderer:
        renderer.update_scene(data, camera, options)
        return np.asarray(Image.fromarray(renderer.render()).reduce(_OVERSAMPLING))


def main() -> None:
    ours = model_path("scene")
    layers = [render(ours, View(), layer) for layer in ("visual", "collision", "inertia")]
    Image.fromarray(np.hstack(layers)).save(IMAGES / "openarm.png", optimize=True)
    v2 = model_path("scene", robot="openarm_v2")
    layers = [render(v2, View()), render(v2, _HAND), render(v2, _HAND, "collision")]
    Image.fromarray(np.hstack(layers)).save(IMAGES / "openarm_v2.png", optimize=True)
    for scene, checkout in zip((ours, v2), sys.argv[1:], strict=False):
        robot, views = scene.parent.name, (View(), View(azimuth=20), _HAND)
        with tempfile.TemporaryDirectory() as folder:
            built = build(IMAGES.parents[1] / "measurements" / robot, folder, vendor_meshes=checkout)
            rows = [
                np.hstack([render(each, view) for view in views]) for each in (scene, built.mjcf_folder / scene.name)
            ]
        Image.fromarray(np.vstack(rows)).save(f"{robot}_beside_official.png")


if __name__ == "__main__":
    main()
