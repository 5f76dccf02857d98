"""The USD in Newton, on the CPU, against the MJCF in MuJoCo. Warp first takes a minute or two to compile."""

import json
import subprocess
import sys

import pytest

from support.projects import CHECKOUT
from support.usd_arm import built

pytestmark = pytest.mark.engines

COMMITTED = [path.relative_to(CHECKOUT).as_posix() for path in sorted(CHECKOUT.glob("usd/*/*.usda"))]


@pytest.fixture(scope="module")
def gaps(tmp_path_factory):
    paths = {"small": str(built(tmp_path_factory.mktemp("usd")))} | {name: name for name in COMMITTED}
    command = [sys.executable, "tests/support/in_newton.py", *paths.values()]
    run = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    found = json.loads(run.stdout.splitlines()[-1])
    return {name: found[path] for name, path in paths.items()}


@pytest.mark.parametrize("model", ["small", *COMMITTED])
def test_newton_simulates_the_robot_that_mujoco_does(gaps, model):
    print(found := gaps[model])
    assert found["mass matrix"] < 1e-5
    assert found["figures"] < 1e-6
    assert found["move"] < 1e-5
    assert found["way made"] > 0.05  # the slowest joint, a lift, has moved too
