"""From weighings and STEP geometry to MJCF and URDF. The names in `__all__` are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from openarm_pipeline.errors import InputError
from openarm_pipeline.packaged import model_path

if TYPE_CHECKING:
    from openarm_pipeline.building import BuildResult, build

__all__ = ["BuildResult", "InputError", "build", "model_path"]

_MODULES = {"BuildResult": "building", "build": "building"}


def __getattr__(name: str) -> object:
    """Import on first use, so that `model_path` and `--help` load no engine."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
