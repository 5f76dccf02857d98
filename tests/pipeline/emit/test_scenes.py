"""The MJCF in other engines and in its users' scenes."""

import subprocess
import sys

import mujoco
import numpy as np
import pytest
from lxml import etree

from openarm_pipeline import build
from support.bench import bench, inertial
from support.projects import openarm_model

OLDEST_MUJOCO = "3.3.0"
VARIANTS = ["openarm", "openarm_bimanual"]


def after_steps(model, steps):
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, 0)
    mujoco.mj_step(model, data, steps)
    return data


@pytest.mark.parametrize("name", VARIANTS)
def test_two_robots_attached_to_a_scene_move_as_one_alone(name):
    scene, alone = mujoco.MjSpec(), mujoco.MjModel.from_xml_path(str(openarm_model(f"{name}.xml")))
    for option in ("timestep", "integrator", "cone", "impratio"):
        setattr(scene.option, option, getattr(alone.opt, option))
    for prefix, x in (("a/", 0), ("b/", 2)):
        frame = scene.worldbody.add_frame(pos=[x, 0, 0.7])
        scene.attach(mujoco.MjSpec.from_file(str(openarm_model(f"{name}.xml"))), prefix=prefix, frame=frame)
    model = scene.compile()
    assert (model.nu, model.neq, model.nexclude) == (2 * alone.nu, 2 * alone.neq, 2 * alone.nexclude)
    assert after_steps(model, 300).qpos[: alone.nq] == pytest.approx(after_steps(alone, 300).qpos, abs=1e-5)


@pytest.mark.engines
@pytest.mark.parametrize("name", ["openarm", "scene"])
def test_mujoco_warp_steps_as_mujoco_does(name):
    import mujoco_warp
    import warp

    model = mujoco.MjModel.from_xml_path(str(openarm_model(f"{name}.xml")))
    data = after_steps(model, 1)
    data.ctrl[:] *= 0.5
    with warp.ScopedDevice("cpu"):
        their_model, their_data = mujoco_warp.put_model(model), mujoco_warp.put_data(model, data)
        for _ in range(200):
            mujoco_warp.step(their_model, their_data)
    mujoco.mj_step(model, data, 200)
    assert np.abs(data.qpos - model.key_qpos[0]).max() > 0.3
    assert their_data.qpos.numpy()[0] == pytest.approx(data.qpos, abs=1e-4)


@pytest.mark.engines
def test_the_oldest_mujoco_that_the_manual_names_loads_every_model(tmp_path, checkout):
    assert f"MuJoCo {OLDEST_MUJOCO}" in (checkout / "docs/engines.md").read_text(encoding="utf-8")
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--target",
        tmp_path,
        f"mujoco=={OLDEST_MUJOCO}",
    ]
    subprocess.run(install, check=True)
    load = "import mujoco, sys; print(mujoco.__version__, len(list(map(mujoco.MjModel.from_xml_path, sys.argv[1:]))))"
    files = sorted(openarm_model("openarm.xml").parent.glob("*.xml"))
    printed = subprocess.check_output([sys.executable, "-c", load, *files], cwd=tmp_path, text=True)
    assert printed.split() == [OLDEST_MUJOCO, "4"]


def test_a_hand_written_camera_is_in_both_formats_after_each_build(tmp_path):
    (tmp_path / "camera.xml").write_text(
        '<mujoco><worldbody><body name="arm"><camera name="wrist" pos="0.05 0 0"/></body></worldbody></mujoco>'
    )
    (tmp_path / "camera.urdf").write_text('<robot><gazebo reference="arm"><sensor name="wrist"/></gazebo></robot>')
    variant = {"mounts": {"arm": {"root": "base"}}, "extra_mjcf": ["camera.xml"], "extra_urdf": ["camera.urdf"]}
    for mass in (1.0, 1.2):
        assert build(bench(tmp_path, {"inertial": inertial(mass)}, variants={"bench": variant}), tmp_path).passed
        model = mujoco.MjModel.from_xml_path(str(tmp_path / "mjcf/bench/bench.xml"))
        assert model.body_mass[model.camera("wrist").bodyid] == pytest.approx(mass)
        assert etree.parse(tmp_path / "urdf/bench/bench.urdf").xpath("gazebo/sensor/@name") == ["wrist"]
