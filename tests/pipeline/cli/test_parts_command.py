import json
import subprocess
import sys

import numpy as np
import pytest
from typer.testing import CliRunner

from openarm_pipeline.cli.app import app
from support.step_text import box_tensor, one_box, two_pairs


def parts(*arguments):
    return CliRunner().invoke(app, ["parts", *map(str, arguments)], catch_exceptions=False).stdout


def test_the_tree_has_counts_volumes_and_positions(tmp_path):
    file = two_pairs().save(tmp_path / "rig.step")
    assert parts(file, "pair:1", "plate") == (
        "part         count  volume mm³    x mm    y mm     z mm\n"
        "rig v3/          3   30288.000   0.048   0.095  -48.574\n"
        "  plate          1   30000.000   0.000   0.000  -50.000\n"
        "  pair:1/        2     288.000   5.000  10.000  100.000\n"
        "    screw#1      1     144.000  10.000   0.000  100.000\n"
        "    screw#2      1     144.000   0.000  20.000  100.000\n"
    )
    assert "screw" not in parts(file, "--depth", 2)
    assert [line.split("  ")[0] for line in parts(file, "screw#2", "!pair:1", "--paths").splitlines()[1:]] == [
        "rig v3/pair:2/screw#2",
        "total",
    ]


@pytest.mark.slow
def test_json_is_all_that_reaches_the_standard_output_and_no_file_is_written(tmp_path):
    file = one_box(tmp_path / "box.step", name="[red]ねじ", inside_out=True)
    command = [sys.executable, "-c", "from openarm_pipeline.cli.app import main; main()", "parts", "--json", "--fresh"]
    done = subprocess.run([*command, file], capture_output=True, encoding="utf-8", check=True)
    (part,) = json.loads(done.stdout)["parts"]
    np.testing.assert_allclose(part.pop("inertia_m5"), box_tensor((0.01, 0.02, 0.03)), rtol=1e-9)
    assert part == {"path": "[red]ねじ", "volume_m3": 6e-6, "centroid_m": [0, 0, 0]}
    first, *counts, last = done.stderr.splitlines()
    assert (first, last) == ("reading box.step", "warning: a solid was inside out, and was corrected: [red]ねじ")
    assert all(line.startswith("measuring box.step") for line in counts)
    assert list(tmp_path.iterdir()) == [file]


def test_bores_are_listed_under_their_part(reference):
    listing = parts(reference / "openarm_hardware/end-effector-leader.step", "mr126zz:1", "--bores")
    assert " ".join(listing.splitlines()[-1].split()) == "bore Ø6 × 4 mm along (0, 1, 0) 15.463 -61.883 -108.289"


def test_boxes_are_given_for_parts_and_assemblies(tmp_path):
    file = two_pairs().save(tmp_path / "rig.step")
    row = " ".join(parts(file, "pair:1", "--boxes", "--depth", 2).splitlines()[-1].split())
    assert row.endswith("-1.50 to 11.50 -2.00 to 22.00 94.00 to 106.00")
    (plate,) = json.loads(parts(file, "plate", "--boxes", "--json"))["parts"]
    assert plate["box_m"] == {"min": [-0.05, -0.03, -0.0525], "max": [0.05, 0.03, -0.0475]}
