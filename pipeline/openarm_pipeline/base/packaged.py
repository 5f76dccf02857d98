"""Where the descriptions and models that ship with the project are."""

from pathlib import Path
from typing import Literal

from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.base.layout import FORMATS
from openarm_pipeline.base.shown import shown

MAIN_FILE = "robot.yaml"
DEFAULT_FILE = "measurements/default.txt"


def data_root() -> Path:
    """The folder that holds `measurements/`, `cad/` and each format's models.

    A checkout comes first: an editable install keeps a copy of the package data that goes stale.
    """
    package = Path(__file__).resolve().parents[1]
    checkout = package.parents[1]
    return checkout if package.parent.name == "pipeline" and (checkout / "measurements").is_dir() else package / "data"


def descriptions_in(folder: Path) -> dict[str, Path]:
    """The descriptions of a project folder, by the name of their own folder."""
    return {file.parent.name: file for file in sorted(folder.glob(f"measurements/*/{MAIN_FILE}"))}


def default_robot(folder: Path) -> str | None:
    """The robot that a project folder's commands mean: its only one, or that which `DEFAULT_FILE` names."""
    found, file = descriptions_in(folder), folder / DEFAULT_FILE
    if len(found) == 1:
        return next(iter(found))
    if not found or not file.is_file():
        return None
    name = file.read_text(encoding="utf-8-sig", errors="replace").strip()
    if name not in found:
        raise InputError(unknown("robot", name, found), file=file)
    return name


def find_description(path: Path | None = None) -> Path:
    """The YAML file that `path` or its folder means; with none, the working directory's, else the packaged one."""
    if path is not None and not path.is_dir():
        return path
    folder = path or Path.cwd()
    if (folder / MAIN_FILE).is_file():
        return folder / MAIN_FILE
    project = data_root() if path is None and not descriptions_in(folder) else folder
    found = descriptions_in(project)
    if default := default_robot(project):
        return found[default]
    if found:
        raise InputError(f"there are several descriptions; name one of {', '.join(map(shown, found.values()))}")
    raise InputError(f"{shown(folder)}: holds neither {MAIN_FILE} nor measurements/*/{MAIN_FILE}")


def model_path(name: str, file_format: Literal["mjcf", "urdf", "usd"] = "mjcf", *, robot: str | None = None) -> Path:
    """The path of a packaged model, by its file's name without the ending.

    `robot` is the name of its folder. Without it, a name that several robots have means the default robot's.
    """
    if file_format not in FORMATS:
        raise InputError(unknown("format", file_format, FORMATS))
    root = data_root()
    files = sorted(root.glob(f"{file_format}/*/*.{FORMATS[file_format]}"))
    robots = dict.fromkeys(file.parent.name for file in files)
    if robot is not None and robot not in robots:
        raise InputError(unknown("robot", robot, robots))
    files = [file for file in files if robot in (None, file.parent.name)]
    preferred = robot or default_robot(root)
    models = {file.stem: file for file in sorted(files, key=lambda file: file.parent.name == preferred)}
    if name not in models:
        raise InputError(unknown(f"{file_format.upper()} model", name, sorted(models)))
    return models[name]
