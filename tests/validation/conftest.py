import pytest

from support.small_robot import small_robot
from support.small_robot_files import write


@pytest.fixture
def robot():
    return small_robot()


@pytest.fixture(scope="session")
def clean(tmp_path_factory):
    """The small robot's files, by format. Tests must not change them."""
    folder = tmp_path_factory.mktemp("clean")
    return {form: write(small_robot(), folder, form) for form in ("urdf", "mjcf")}


@pytest.fixture(params=["urdf", "mjcf"])
def form(request):
    return request.param
