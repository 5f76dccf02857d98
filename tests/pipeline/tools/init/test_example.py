"""The worked example, against sums done by hand from its drawing."""

import shutil

import mujoco
import numpy as np
import pytest

from openarm_pipeline import build
from openarm_pipeline.building.build import stale_files
from support.projects import CHECKOUT

EXAMPLE = CHECKOUT / "examples/desk_arm"


def test_it_builds_from_its_lock_with_the_masses_and_the_torque_done_by_hand(tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "desk_arm", ignore=shutil.ignore_patterns("*.step"))
    result = build(folder, tmp_path)
    assert result.passed
    plate, tube = 2700e-9 * 100 * 100 * 8, 2700e-9 * 200 * (16**2 - 13**2)
    boom, bracket = 0.056, 0.013
    model = mujoco.MjModel.from_xml_path(str(result.mjcf_folder / "desk_arm.xml"))
    masses = [model.body(name).mass[0] for name in ("base", "turret", "boom", "tip")]
    assert masses == pytest.approx([plate + 0.055, bracket + 0.055, boom, 0], rel=1e-9)

    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    np.testing.assert_allclose(data.qfrc_bias, [0, 9.81 * (tube * 0.09 + (boom - tube) * 0.2)], atol=1e-10)


@pytest.mark.slow
def test_its_locks_are_those_of_its_step(tmp_path):
    assert [path for path in stale_files(EXAMPLE, tmp_path) if not path.is_relative_to(tmp_path)] == []
