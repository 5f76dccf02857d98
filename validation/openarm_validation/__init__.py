"""Checks and trials for any URDF, MJCF and USD, through real engines."""

from importlib import import_module
from typing import TYPE_CHECKING

from openarm_validation.text.errors import InputError

if TYPE_CHECKING:
    from openarm_validation.comparison.compare import compare
    from openarm_validation.gate.checks import check_models
    from openarm_validation.linting.lint import lint
    from openarm_validation.results.values import Cause, Check, Comparison, Finding, GateReport, LintReport, Measure

__all__ = [
    "Cause",
    "Check",
    "Comparison",
    "Finding",
    "GateReport",
    "InputError",
    "LintReport",
    "Measure",
    "check_models",
    "compare",
    "lint",
]

_MODULE_OF_FUNCTION = {"check_models": "gate.checks", "compare": "comparison.compare", "lint": "linting.lint"}


def __getattr__(name: str) -> object:
    """Import on first use: the engines take half a second to load."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF_FUNCTION.get(name, 'results.values')}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
