"""A hand-kept model as one tree, with its includes in place and each element tied to the text that it came from."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.shown import shown
from openarm_pipeline.tools.apply.text import Document, Tag
from openarm_validation.model.robot import Model
from openarm_validation.readers.mjcf import read_mjcf
from openarm_validation.readers.mjcf_sources import vet_sources
from openarm_validation.readers.urdf import read_urdf
from openarm_validation.text.xmlfile import Element, is_file, load_xml

Documents = Mapping[Path, Document]
"""By resolved path, so that a write goes through a symbolic link and does not replace it."""


@dataclass(frozen=True)
class Source:
    root: Element
    tags: Mapping[Element, Tag]
    model: Model

    def named(self, tag: str, name: str) -> Element | None:
        """A link, body or joint. None if it has no element of its own, as what `<attach>` or `<replicate>` makes."""
        below = "worldbody//" if self.model.format == "MJCF" else ""
        found = self.root.xpath(f"{below}{tag}[@name=$name][not(ancestor::replicate)]", name=name)
        return found[0] if found else None


def load_documents(path: Path) -> dict[Path, Document]:
    """A URDF, or an MJCF and all the XML that it pulls in."""
    root = load_xml(path)
    if root.tag == "mujoco":
        paths = list(vet_sources(path, root))
    elif root.tag == "robot" and root.find("link") is not None:
        paths = [path]
        if found := root.xpath("(link/inertial/*/@* | joint/limit/@*)[contains(., '${') or contains(., '$(')]"):
            cause = f"{str(found[0])!r} is an expression of a xacro template; expand it with `xacro` first"
            raise InputError(cause, file=shown(path), line=found[0].getparent().sourceline)
    else:
        raise InputError(
            f"{shown(path)}: neither a URDF (<robot> with links) nor an MJCF (<mujoco>). "
            "Expand a xacro template first; for an included file, give the one that includes it"
        )
    return {file.resolve(): Document.from_bytes(file.resolve(), file.read_bytes()) for file in paths}


def _inlined(path: Path, main: Path, documents: Documents) -> dict[Element, Tag]:
    tags = documents[path.resolve()].tags()
    for include in [element for element in tags if element.tag == "include"]:
        places = (folder / include.get("file") for folder in (main, path.parent))
        included = _inlined(next(filter(is_file, places)), main, documents)
        parent = include.getparent()
        index = parent.index(include)
        parent[index : index + 1] = list(next(iter(included)))
        tags |= included
    return tags


def read_source(path: Path, documents: Documents) -> Source:
    """The model that `documents` hold, whatever is on disk. Meshes are still found beside `path`."""
    urdf = next(iter(tags := documents[path.resolve()].tags())).tag == "robot"
    tags = tags if urdf else _inlined(path, path.parent, documents)
    root = next(iter(tags))
    if urdf:
        return Source(root, tags, read_urdf(path, root, None, {}))
    # Under any other ending than .xml, the reader takes the tree and not the file.
    model = read_mjcf(path.with_suffix(".mjcf"), copy.deepcopy(root), visuals=False)
    return Source(root, tags, replace(model, path=path))
