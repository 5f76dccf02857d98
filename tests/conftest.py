import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def reference():
    """The folder of other people's real files, which the project does not ship."""
    folder = os.environ.get("OPENARM_REFERENCE")
    if not folder:
        pytest.skip("OPENARM_REFERENCE is not set, so there are no real files to test against")
    return Path(folder).resolve()


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep tests out of the user's cache of parsed CAD, and it out of them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENARM_MODELS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
