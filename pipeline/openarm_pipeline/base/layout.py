"""The names of the generated folders and files."""

MANIFEST = "robot.json"
README = "README.md"
SCENE = "scene.xml"
MJX_SCENE = "scene_mjx.xml"
EXACT_GRIPPER = "gripper_exact"

FORMATS = {"mjcf": "xml", "urdf": "urdf", "usd": "usda"}
"""Each format with the ending of its models. The first one's folder also holds the README and `robot.json`."""


def folder(file_format: str, name: str) -> str:
    """Below the output directory, for the description called `name`."""
    return f"{file_format}/{name}"


def main_folder(name: str) -> str:
    return folder(next(iter(FORMATS)), name)


def model_file(file_format: str, robot: str) -> str:
    return f"{robot}.{FORMATS[file_format]}"


def srdf_file(robot: str) -> str:
    return f"{robot}.srdf"


def xacro_file(robot: str) -> str:
    return f"{robot}.urdf.xacro"


def exact_variant(variant: str) -> str:
    return f"{variant}_exact"


def mjx_variant(variant: str) -> str:
    return f"{variant}_mjx"
