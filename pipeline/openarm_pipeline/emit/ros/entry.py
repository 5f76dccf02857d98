"""The files that other packages' launch files open. Each chooses a variant, and gives it the name that they expect."""

from collections.abc import Callable, Sequence

from openarm_pipeline.base import layout
from openarm_pipeline.description.ros import Entry, Hardware
from openarm_pipeline.emit import xml
from openarm_pipeline.emit.ros.macros import add_xacro, literal, quoted, say_if, xacro_root
from openarm_pipeline.emit.ros.moveit import srdf_name
from openarm_pipeline.emit.xml import Element
from openarm_pipeline.model.ros import PLUGIN_ARGUMENT


def _add_choice(top: Element, name: str, values: Sequence[str]) -> None:
    add_xacro(top, "arg", name=name, default=values[0] if values else "")
    remedy = f"use {' or '.join(values)}" if values else "leave it out"
    allowed = [value.lower() for value in values] or [""]
    say_if(
        top, f"{quoted(name)}.lower() not in {allowed}", "fatal", f"{name}:=$(arg {name}) is not supported; {remedy}"
    )


def _add_includes(top: Element, path: str, entry: Entry, file_of: Callable[[str], str]) -> None:
    """By relative paths, which also hold in a package that is not installed, or under another name."""
    _add_choice(top, entry.argument, list(entry.variants))
    for value, variant in entry.variants.items():
        chosen = add_xacro(top, "if", value=f"${{{quoted(entry.argument)}.lower() == '{value.lower()}'}}")
        add_xacro(chosen, "include", filename="../" * path.count("/") + file_of(variant))


def entry_files(path: str, entry: Entry, hardware: Hardware | None) -> dict[str, bytes]:
    """The URDF, and beside it the SRDF under the same robot's name."""
    urdf, srdf = xacro_root(entry.robot), xacro_root(entry.robot)
    if hardware and hardware.plugin in entry.plugin_names:
        add_xacro(urdf, "arg", name=PLUGIN_ARGUMENT, default=literal(entry.plugin_names[hardware.plugin]))
    for name, values in entry.only.items():
        _add_choice(urdf, name, values)
    for name in entry.unused:
        add_xacro(urdf, "arg", name=name, default="")
        say_if(urdf, f"{quoted(name)} != ''", "warning", f"{name}:=$(arg {name}) has no effect on the robot")
    _add_includes(urdf, path, entry, layout.xacro_file)
    _add_includes(srdf, path, entry, srdf_name)
    return {path: xml.document(urdf), f"{path.removesuffix('.urdf.xacro')}.srdf.xacro": xml.document(srdf)}
