"""From weighings and STEP geometry to MJCF and URDF. The names in `__all__` are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.packaged import model_path

if TYPE_CHECKING:
    from openarm_pipeline.building.build import BuildResult, build
    from openarm_pipeline.tools.uncertainty.sampling import InertialSamples, sample_inertials

__all__ = ["BuildResult", "InertialSamples", "InputError", "build", "model_path", "sample_inertials"]

_MODULES = {
    "BuildResult": "building.build",
    "build": "building.build",
    "InertialSamples": "tools.uncertainty.sampling",
    "sample_inertials": "tools.uncertainty.sampling",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `model_path` and `--help` load no engine."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
