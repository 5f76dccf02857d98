"""Which robot is meant where there are several."""

import pytest

from openarm_pipeline import InputError, model_path
from openarm_pipeline.description import find_description


@pytest.fixture
def project(tmp_path):
    for name in ("new", "old"):
        (tmp_path / "measurements" / name).mkdir(parents=True)
        (tmp_path / "measurements" / name / "robot.yaml").touch()
    return tmp_path


def test_of_several_descriptions_the_default_file_names_one(project):
    with pytest.raises(InputError, match="several descriptions"):
        find_description(project)
    (project / "measurements/default.txt").write_bytes(b"\xef\xbb\xbfold \r\n")
    assert find_description(project) == project / "measurements/old/robot.yaml"
    (project / "measurements/default.txt").write_text("olde")
    with pytest.raises(InputError, match=r"default\.txt.*old"):
        find_description(project)


def test_without_arguments_the_v1_is_meant(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert find_description().parent.name == "openarm_v1"
    paths = model_path("openarm_bimanual"), model_path("openarm_bimanual", "urdf"), model_path("scene")
    assert {path.parent.name for path in paths} == {"openarm_v1"}


def test_the_v2_is_found_by_its_folder_or_by_a_name_that_only_it_has():
    assert model_path("openarm_bimanual", robot="openarm_v2").parent == model_path("openarm_cell").parent
    assert model_path("openarm_cell").parent.name == "openarm_v2"
    with pytest.raises(InputError, match="openarm_right"):
        model_path("openarm", robot="openarm_v2")
    with pytest.raises(InputError, match="openarm_v2"):
        model_path("scene", robot="v2")
