"""Where the descriptions and models that ship with the project are."""

from pathlib import Path
from typing import Literal

from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.base.layout import FORMATS

MAIN_FILE = "robot.yaml"


def data_root() -> Path:
    """The folder that holds `measurements/`, `cad/`, `mjcf/` and `urdf/`.

    A checkout comes first: an editable install keeps a copy of the package data that goes stale.
    """
    package = Path(__file__).resolve().parents[1]
    checkout = package.parents[1]
    return checkout if package.parent.name == "pipeline" and (checkout / "measurements").is_dir() else package / "data"


def descriptions_in(folder: Path) -> dict[str, Path]:
    """The descriptions of a project folder, by the name of their own folder."""
    return {file.parent.name: file for file in sorted(folder.glob(f"measurements/*/{MAIN_FILE}"))}


def model_path(name: str, file_format: Literal["mjcf", "urdf"] = "mjcf") -> Path:
    """The path of a packaged model, by its file's name without the ending."""
    if file_format not in FORMATS:
        raise InputError(unknown("format", file_format, FORMATS))
    models = {file.stem: file for file in sorted(data_root().glob(f"{file_format}/*/*.{FORMATS[file_format]}"))}
    if name not in models:
        raise InputError(unknown(f"{file_format.upper()} model", name, models))
    return models[name]
