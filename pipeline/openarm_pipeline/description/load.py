"""Find a description, merge it over those that it extends, and validate it."""

import os
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.base.packaged import MAIN_FILE, data_root, descriptions_in, find_description
from openarm_pipeline.base.shown import shown
from openarm_pipeline.description.blanks import refuse_blank_datasheet_masses
from openarm_pipeline.description.fields import Block
from openarm_pipeline.description.link_meshes import with_mesh_parts
from openarm_pipeline.description.references import check_references
from openarm_pipeline.description.schema import FORMAT, Description
from openarm_pipeline.description.units import Figure
from openarm_pipeline.description.yaml_file import Item, Key, Line, error_at, read_yaml

MAX_EXTENDS = 16
_MOST_ERRORS = 10
_PACKAGED = "packaged:"
_BLANK = object()


def _bare(annotation: Any) -> Any:
    """A type without `Annotated` and `| None`."""
    while get_origin(annotation) in (Annotated, Union, UnionType):
        annotation = get_args(annotation)[0]
    return annotation


@cache
def _keys(annotation: Any) -> dict[str, Any] | None:
    """The keys of a block, with their types; None for any other type."""
    if isinstance(annotation, type) and issubclass(annotation, Block):
        return {name: field.annotation for name, field in annotation.model_fields.items()}
    return None


@lru_cache(maxsize=4096)
def _child(annotation: Any, key: str | int) -> Any:
    if (keys := _keys(annotation)) is not None:
        return _bare(keys.get(str(key)))
    if get_origin(annotation) in (dict, tuple):
        return _bare(get_args(annotation)[1 if get_origin(annotation) is dict else 0])
    return None


def _holds_figures(annotation: Any) -> bool:
    """Whether leaving a key out changes a number: it is a figure, a list of them, or a block that needs one."""
    if get_origin(annotation) is tuple:
        return _child(annotation, 0) is Figure
    if _keys(annotation) is not None:
        return any(field.is_required() for field in annotation.model_fields.values())
    return annotation is Figure


def _path(written: Item) -> Path:
    """A path as its file means it."""
    if "\0" in written.value:
        advice = "in double quotes a backslash starts an escape, so write / or use single quotes"
        raise InputError(f"{written.line}: {written.value!r:.80} is no path; {advice}")
    return written.line.file.parent / os.path.expanduser(str(written.value).replace("\\", "/"))  # noqa: PTH111


def _merge(base: Item | None, over: Item, annotation: Any) -> Item:
    """`over` laid on `base`. The schema says which keys ignore case and which values are paths."""
    if isinstance(over.value, list):
        return Item([_merge(None, item, _child(annotation, 0)) for item in over.value], over.line)
    if annotation is Path and isinstance(over.value, str):
        return Item(os.path.normpath(_path(over)), over.line)
    if not isinstance(over.value, dict):
        return over
    named = get_origin(annotation) is dict
    # A figure's long form is replaced whole, so that a new value never inherits an old source.
    inherits = base is not None and isinstance(base.value, dict) and (named or _keys(annotation) is not None)
    merged: dict[str, Item] = dict(base.value) if base and inherits else {}
    seen: dict[str, Item] = {}
    for written, item in over.value.items():
        key = written if named else written.strip().lower()
        if key in seen:
            raise InputError(f"{item.line}: duplicate key {written!r}, first on line {seen[key].line.number}")
        seen[key] = item
        if item.value is None and (key in merged or key in (_keys(annotation) or ())):
            merged.pop(key, None)
            if item.blank and _holds_figures(_child(annotation, key)):
                merged[key] = Item(_BLANK, item.line)
        else:
            merged[key] = _merge(merged.get(key), item, _child(annotation, key))
    return Item(merged, over.line)


def _extended(reference: Item) -> Path:
    if not isinstance(reference.value, str):
        raise InputError(f"{reference.line}: `extends` takes one path")
    if not reference.value.startswith(_PACKAGED):
        target = _path(reference)
    else:
        name, _, file = reference.value.removeprefix(_PACKAGED).partition("/")
        packaged = descriptions_in(data_root())
        if name not in packaged:
            raise InputError(f"{reference.line}: {unknown('packaged description', name, packaged)}")
        target = packaged[name].with_name(file or MAIN_FILE)
    if not target.exists():
        raise InputError(f"{reference.line}: extends {shown(target)}, which does not exist")
    return find_description(target)


def _read_with_bases(file: Path, read: list[Path]) -> Item:
    """`read` collects the files, from the description to its last base."""
    via = [path.resolve() for path in read]
    read.append(file)
    if file.resolve() in via or len(via) > MAX_EXTENDS:
        route = " → ".join(shown(path) for path in (*via, file))
        raise InputError(f"`extends` goes in a circle or beyond the limit of {MAX_EXTENDS} files: {route}")
    written = read_yaml(file)
    top = {key.strip().lower(): item for key, item in written.value.items()}
    version = top.get("format")
    if version is None:
        raise InputError(f"{shown(file)}: has no `format: {FORMAT}`; is it a robot description?")
    if version.value != str(FORMAT):
        raise InputError(f"{version.line}: format {version.value!r} is unknown; this release reads format {FORMAT}")
    extends = top.get("extends")
    base = _read_with_bases(_extended(extends), read) if extends and extends.value else None
    return _merge(base, written, Description)


def _plain(item: Item, key: Key, lines: dict[Key, Line], blanks: list[Key] | None = None) -> Any:
    """The item as plain data. Notes the line of every key, and the keys that were left blank."""
    lines[key] = item.line
    if item.value is _BLANK and blanks is not None:
        blanks.append(key)
    if isinstance(item.value, dict):
        children = {name: _plain(child, (*key, name), lines, blanks) for name, child in item.value.items()}
        return {name: child for name, child in children.items() if child is not _BLANK}
    if isinstance(item.value, list):
        return [_plain(child, (*key, index), lines, blanks) for index, child in enumerate(item.value)]
    return item.value


def as_written(file: Path) -> Any:
    """The description merged with its bases, as plain data that nothing has validated or converted."""
    return _plain(_read_with_bases(file, []), (), {})


def _explain(error: ErrorDetails) -> str:
    match error["type"]:
        case "extra_forbidden":
            annotation: Any = Description
            for key in error["loc"][:-1]:
                annotation = _child(annotation, key)
            return str(unknown("key", str(error["loc"][-1]), _keys(annotation) or ()))
        case "missing":
            return "is missing"
        case "value_error":
            return error["msg"].removeprefix("Value error, ")
        case "model_type" | "dict_type":
            return f"expected keys and values, not {error['input']!r:.80}"
        case "tuple_type":
            return f"expected a list, not {error['input']!r:.80}"
    return f"{error['msg'].replace('Tuple', 'The list')}; got {error['input']!r:.80}"


def _messages(error: ValidationError, lines: Mapping[Key, Line], file: Path) -> Iterator[str]:
    # A misspelt key also makes the right one missing; the misspelling is the cause, so it comes first.
    details = sorted(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")
    for detail in details[:_MOST_ERRORS]:
        yield str(error_at(lines, detail["loc"], file, _explain(detail)))
    if len(details) > _MOST_ERRORS:
        yield f"and {len(details) - _MOST_ERRORS} more"


def load_description(path: Path | None = None) -> Description:
    """The validated description that `find_description(path)` names."""
    file = Path(os.path.normpath(find_description(path).absolute()))
    lines: dict[Key, Line] = {}
    read: list[Path] = []
    blanks: list[Key] = []
    data = _plain(_read_with_bases(file, read), (), lines, blanks)
    try:
        description = Description.model_validate(data | {"format": FORMAT})
    except ValidationError as error:
        raise InputError("\n".join(_messages(error, lines, file))) from None
    description._file, description._bases = file, tuple(read[1:])
    description._lines, description._blanks = lines, tuple(blanks)
    refuse_blank_datasheet_masses(description)
    check_references(description)
    return with_mesh_parts(description)
