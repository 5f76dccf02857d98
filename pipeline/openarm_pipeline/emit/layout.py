"""The names of the generated folders and files."""

from openarm_pipeline.description import Description

MANIFEST = "robot.json"
README = "README.md"
SCENE = "scene.xml"
EXACT_GRIPPER = "gripper_exact"


def mjcf_folder(d: Description) -> str:
    return f"mjcf/{d.name}"


def urdf_folder(d: Description) -> str:
    return f"urdf/{d.name}"


def mjcf_name(variant: str) -> str:
    return f"{variant}.xml"


def urdf_name(variant: str) -> str:
    return f"{variant}.urdf"


def srdf_name(variant: str) -> str:
    return f"{variant}.srdf"


def exact_variant(variant: str) -> str:
    return f"{variant}_exact"
