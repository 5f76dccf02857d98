"""A git revision's robot is made from all the files that it committed."""

import pytest

from openarm_pipeline.description import load_description
from openarm_pipeline.tools.init import start
from openarm_pipeline.tools.revision import open_revision
from support.projects import commit_all
from support.starting import arm, built, shape
from support.tiny_files import urdf

CORNERS = "v 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nv 0 0 0.1\n"
FACES = "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n"


@pytest.mark.slow
def test_models_that_are_built_anew_have_the_colours_of_their_meshes(tmp_path):
    (tmp_path / "tip.obj").write_text(f"mtllib paint.mtl\n{CORNERS}usemtl red\n{FACES}")
    (tmp_path / "paint.mtl").write_text("newmtl red\nKd 0.75 0 0\n")
    starter = start(tmp_path, urdf(tmp_path, arm(shape('<mesh filename="tip.obj"/>'))))
    commit_all(tmp_path)
    file, _ = built(tmp_path, starter)
    assert "color_bf0000" in file.read_text()
    with open_revision("HEAD", load_description(tmp_path / starter.description)) as revision:
        assert not revision.models_committed
        assert (revision.root / file.relative_to(tmp_path)).read_text() == file.read_text()


@pytest.mark.slow
def test_models_that_are_built_anew_have_the_makers_meshes(tmp_path):
    (tmp_path / "maker").mkdir()
    (tmp_path / "maker/tip.obj").write_text(CORNERS + FACES)
    file = tmp_path / start(tmp_path, urdf(tmp_path, arm())).description
    vendor = "vendor_meshes: {folder: ../../maker, unit: m, links: {arm: [{file: tip.obj}]}}\n"
    file.write_text(file.read_text() + vendor)
    commit_all(tmp_path)
    with open_revision("HEAD", load_description(file)) as revision:
        assert "<mesh " in (revision.root / "urdf/tiny/tiny.urdf").read_text()
