"""An override as YAML."""

import io
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from openarm_pipeline.description.yaml_file import Key


class _Number(str):
    """A number that the description's reader kept as text, to be written back without quotes."""

    @property
    def tag(self) -> str:
        return "tag:yaml.org,2002:" + ("float" if "." in self else "int")


def as_yaml(override: Mapping[str, Any], folder: Path | None) -> str:
    """For a file in `folder`. With no folder, its paths are absolute."""
    yaml, stream = YAML(), io.StringIO()
    yaml.width = 1 << 16
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.representer.add_representer(type(None), lambda to, _: to.represent_scalar("tag:yaml.org,2002:null", "null"))
    yaml.representer.add_representer(_Number, lambda to, text: to.represent_scalar(text.tag, str(text)))
    yaml.dump(_styled(override, folder, ()), stream)
    return stream.getvalue()


def _styled(value: Any, folder: Path | None, key: Key) -> Any:
    """With paths relative to the folder, and one line for each part, frame and entry of a list."""
    if isinstance(value, Path):
        return _relative(value, folder).as_posix()
    if isinstance(value, str) and re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", value):
        return _Number(value)
    styled: Any
    if isinstance(value, dict):
        styled = CommentedMap({word: _styled(item, folder, (*key, word)) for word, item in value.items()})
    elif isinstance(value, list):
        styled = CommentedSeq([_styled(item, folder, (*key, index)) for index, item in enumerate(value)])
    else:
        return value
    if len(key) >= (2 if key[:1] == ("parts",) else 4):
        styled.fa.set_flow_style()
    return styled


def _relative(path: Path, folder: Path | None) -> Path:
    """Absolute if it shares nothing with the folder, as on another drive."""
    if folder is None or path.parts[:2] != folder.parts[:2]:
        return path
    return Path(os.path.relpath(path, folder))
