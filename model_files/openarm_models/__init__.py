"""The OpenArm's models, without the pipeline that builds them."""

from __future__ import annotations

from pathlib import Path

__all__ = ["model_path"]

_ROOT = Path(__file__).resolve().parent
_ENDINGS = {"mjcf": "xml", "urdf": "urdf", "usd": "usda"}


def _one_of(kind: str, name: str, choices: dict[str, Path]) -> Path:
    if name not in choices:
        raise ValueError(f"unknown {kind} {name!r}; choose from {', '.join(sorted(choices))}")
    return choices[name]


def model_path(name: str, file_format: str = "mjcf", *, robot: str | None = None) -> Path:
    """The path of a model, by its file's name without the ending. Raises `ValueError` for an unknown name.

    `robot` is the name of its folder. Without it, a name that several robots have means the default robot's.
    """
    robots = {path.name: path for path in _one_of("format", file_format, {f: _ROOT / f for f in _ENDINGS}).iterdir()}
    default = (_ROOT / "default.txt").read_text(encoding="utf-8").strip()
    folders = sorted(robots.values(), key=lambda path: (path.name == default, path.name))
    if robot is not None:
        folders = [_one_of("robot", robot, robots)]
    models = {file.stem: file for folder in folders for file in folder.glob(f"*.{_ENDINGS[file_format]}")}
    return _one_of(f"{file_format.upper()} model", name, models)
