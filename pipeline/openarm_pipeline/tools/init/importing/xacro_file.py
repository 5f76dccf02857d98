"""Expanding a xacro file, with no ROS installed."""

import io
from collections.abc import Mapping
from contextlib import redirect_stderr
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch
from xml.parsers.expat import ExpatError

from lxml import etree

from openarm_pipeline.base.errors import InputError, unknown
from openarm_validation.readers.mesh_paths import PACKAGE, MeshFinder
from openarm_validation.text.xmlfile import Element, is_file, parse_xml


@dataclass(frozen=True)
class Expanded:
    content: bytes
    """With `package://` in place of each package's folder."""
    packages: Mapping[str, Path]
    defaults: Mapping[str, str]
    """The arguments that were not given, with the values that they took."""
    remarks: tuple[str, ...]


def is_xacro(root: Element) -> bool:
    return any(e.tag.startswith("xacro:") or "xacro" in e.tag.rpartition("}")[0] for e in root.iter(etree.Element))


def _package_folder(finder: MeshFinder, file: Path, name: str) -> Path | None:
    """Also anywhere in the `src` folder of the workspace that holds the file."""
    if folder := finder.locate(f"{PACKAGE}{name}/"):
        return folder.absolute()
    workspaces = [above for above in file.absolute().parents if above.name == "src"][:1]
    below = (found for src in workspaces for depth in ("*", "*/*") for found in sorted(src.glob(f"{depth}/{name}")))
    return next((folder for folder in below if is_file(folder / "package.xml")), None)


def _refusal(error: Exception, file: Path, missing: list[str]) -> InputError:
    import xacro

    cause = " ".join(str(error).split()).partition(" [Errno")[0] or type(error).__name__
    if lost := [name for name in missing if f"{PACKAGE}{name}" in cause]:
        cause = f"needs the package {lost[0]}, which was not found; give --package {lost[0]}=DIR"
    elif "Undefined substitution argument" in cause:
        cause += "; give it with --arg NAME=VALUE"
    elif isinstance(error, ExpatError):
        cause = f"not well-formed XML: {cause}"
    where = next((Path(each) for each in reversed(xacro.filestack or []) if each and is_file(each)), file)
    return InputError(f"xacro cannot expand it: {cause}", file=file if where == file.absolute() else where)


def expand(file: Path, packages: Mapping[str, Path], arguments: Mapping[str, str]) -> Expanded:
    import xacro
    from xacro import substitution_args

    finder, folders, missing, used = MeshFinder(file, packages), dict[str, Path](), list[str](), set[str]()
    evaluate = substitution_args._eval_arg

    def find(name: str) -> str:
        if folder := folders.get(name) or _package_folder(finder, file, name):
            return str(folders.setdefault(name, folder))
        missing.append(name)  # which matters only if a file is read from it
        return PACKAGE + name

    def argument(name: str, args: Mapping[str, str]) -> object:
        used.add(name)
        return evaluate(name, args)

    values = dict(arguments)  # xacro adds the defaults
    with (
        patch.object(substitution_args, "_eval_find", find),
        patch.object(substitution_args, "_eval_arg", argument),
        patch.dict(substitution_args._eval_dict, find=find),
        redirect_stderr(io.StringIO()) as printed,
    ):
        try:
            text = xacro.process_file(str(file.absolute()), mappings=values).documentElement.toxml()
        except Exception as error:  # a template's expressions fail in any way that Python can
            raise _refusal(error, file, missing) from None
    defaults = {name: str(value) for name, value in values.items() if name not in arguments}
    declared = set(parse_xml(file.read_bytes()).xpath("//*[local-name() = 'arg']/@name"))
    if strangers := [name for name in arguments if name not in used | declared]:
        raise InputError(unknown("xacro argument", strangers[0], sorted(used | defaults.keys())), file=file)
    for name, folder in sorted(folders.items(), key=lambda item: -len(str(item[1]))):
        text = text.replace(f"{folder}/", f"{PACKAGE}{name}/")
    root = parse_xml(text.replace(f"file://{PACKAGE}", PACKAGE).encode())
    etree.indent(root, space="  ")
    remarks = tuple(dict.fromkeys(filter(None, map(str.strip, printed.getvalue().splitlines()))))
    return Expanded(etree.tostring(root, encoding="utf-8") + b"\n", {**packages, **folders}, defaults, remarks)
