"""The robot as a git revision has it, laid out in a temporary folder from committed files alone."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from openarm_pipeline.base import layout
from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.packaged import MAIN_FILE
from openarm_pipeline.base.scratch import scratch, write_files, write_folders
from openarm_pipeline.base.shown import shown, shown_as
from openarm_pipeline.building.generate import generate
from openarm_pipeline.derive.assets import all_shapes, pieces_locks
from openarm_pipeline.derive.derivation import Derivation, derive
from openarm_pipeline.description import Description, load_description
from openarm_pipeline.description.fields import leaves
from openarm_pipeline.description.links import Visual
from openarm_pipeline.description.load import MAX_EXTENDS
from openarm_pipeline.description.yaml_file import read_yaml
from openarm_pipeline.geometry import default_lock
from openarm_pipeline.geometry.lock import meshes_path
from openarm_pipeline.tools.git import Commit, is_lfs_pointer
from openarm_validation.text.wording import listed


@dataclass(frozen=True)
class Revision:
    """The folders, and the files that the derivation names, last only as long as the `with` block."""

    name: str
    """As the user gave it."""
    commit: str
    description: Description
    """As written. The derivation's has its joints' anchors worked out."""
    derivation: Derivation
    root: Path
    """Holds the folders of the models."""
    models_committed: bool
    """If not, the folders hold what today's pipeline makes of the revision's inputs."""
    notes: tuple[str, ...]
    """What could not be taken from the revision, as sentences for the user."""


def tracked_description(path: Path | None, revision: str) -> Description:
    """Never the packaged one by default: its history is not that of the user's repository."""
    if path is None and Path(revision).exists():
        try:
            Commit.find(revision, Path(revision).absolute())
        except InputError:
            raise InputError(
                f"{revision} is a path, not a git revision; name a description with -d {revision}"
            ) from None
    return load_description(path or Path.cwd())


def output_root(d: Description, out: Path | None = None) -> Path:
    """The folder that holds `mjcf/<name>/`: `out`, else the nearest above the description, else the working one."""
    if out is not None:
        if not out.is_dir():
            raise InputError(f"no such folder; name the one that holds {layout.main_folder(d.name)}", file=shown(out))
        return out.resolve()
    for folder in d.file.parent.resolve().joinpath(d.file.name).parents:
        if (folder / layout.main_folder(d.name)).is_dir():
            return folder
        if (folder / ".git").exists():
            break
    return Path.cwd().resolve()


@dataclass
class _Copy:
    """Files of a commit below `top`, each under its whole absolute path, so that no relative path leads out."""

    commit: Commit
    top: Path
    current: set[Path] = field(default_factory=set)
    """Files outside the repository, or named by an absolute path: they can only be read as they are now."""
    pointers: set[Path] = field(default_factory=set)

    def place(self, path: Path) -> Path:
        return self.top / path.relative_to(path.anchor)

    def original(self, place: Path) -> Path:
        return Path(self.top.anchor) / place.relative_to(self.top)

    def fetch(self, places: Iterable[Path]) -> None:
        wanted = []
        for place in places:
            if not place.is_relative_to(self.top):
                self.current |= {place} if place.is_file() else set()
            elif (path := self.original(place)).is_relative_to(self.commit.root):
                wanted.append(path)
            elif path.is_file():
                self.current.add(path)
                write_files(place.parent, {place.name: path.read_bytes()})
        for path, content in self.commit.read(wanted).items():
            if is_lfs_pointer(content):
                self.pointers.add(path)
            else:
                write_files(self.place(path).parent, {path.name: content})

    def fetch_description(self, file: Path) -> Description:
        """A description, those that it extends, and the files that they name. A lock stands in for its CAD file."""
        base = file
        for _ in range(MAX_EXTENDS + 1):
            self.fetch([base, base / MAIN_FILE])
            base = base / MAIN_FILE if base.is_dir() else base
            top = read_yaml(base).value if base.is_file() else {}
            extends = next((item.value for key, item in top.items() if key.strip().lower() == "extends"), None)
            if not isinstance(extends, str) or extends.startswith("packaged:"):
                break
            base = Path(os.path.normpath(base.parent / extends.replace("\\", "/")))
        d = load_description(file)
        locks = {spec.file: spec.lock or default_lock(spec.file) for spec in d.cad.values()}
        locks = {part.step: default_lock(part.step) for part in d.parts.values() if part.step} | locks
        named = (path for key, path in leaves(d) if isinstance(path, Path) and (key[0] == "links" or path not in locks))
        self.fetch([*locks.values(), *map(meshes_path, locks.values()), *named, *pieces_locks(d)])
        self.fetch(cad for cad, lock in locks.items() if not lock.exists())
        return d

    def fetch_visuals(self, d: Description) -> None:
        """What only a build reads: the maker's meshes, and the materials beside a mesh that has its own colours."""
        meshes = [(s.mesh, s.own_colors) for _, s in all_shapes(d) if isinstance(s, Visual) and s.mesh]
        self.fetch({mesh for mesh, _ in meshes})
        folders = {mesh.parent for mesh, own_colors in meshes if own_colors}
        for folder in (self.original(each) for each in folders if each.is_relative_to(self.top)):
            beside = self.commit.files(folder) if folder.is_relative_to(self.commit.root) else folder.glob("*")
            self.fetch(self.place(path) for path in beside if path.parent == folder and path.suffix.lower() == ".mtl")

    def notes(self, name: str) -> Iterator[str]:
        if self.current:
            yield f"Read as they are now, since {name} cannot supply them: {_names(self.current)}."
        if self.pointers:
            yield f"In Git LFS and not on this machine (`git lfs fetch` gets them): {_names(self.pointers)}."


def _names(paths: Iterable[Path]) -> str:
    return listed(sorted({path.name for path in paths}), 5)


def _lay_out(name: str, copy: _Copy, file: Path, out: Path) -> Revision:
    d = copy.fetch_description(copy.place(file))
    derivation = derive(d)
    committed = [path for each in layout.FORMATS for path in copy.commit.files(out / layout.folder(each, d.name))]
    copy.fetch(map(copy.place, committed))
    notes = []
    if not committed:
        copy.fetch_visuals(d)
        write_folders(generate(d, distance=False).folders, copy.place(out))
        notes.append(f"{name} holds no {layout.main_folder(d.name)}, so its models were built anew from its inputs.")
    return Revision(name, copy.commit.sha, d, derivation, copy.place(out), bool(committed), (*copy.notes(name), *notes))


@contextmanager
def open_revision(name: str, d: Description, out: Path | None = None) -> Iterator[Revision]:
    """The working tree's description `d` as the revision `name` has it, with its models below `output_root(d, out)`.

    The revision's STEP is read only if it committed no lock. For a new description, the one that it extends stands in.
    Raises `InputError` if git or the revision is missing, or if that holds no description that can be derived.
    """
    file = d.file.parent.resolve() / d.file.name
    commit = Commit.find(name, file)
    chain = (each.parent.resolve() / each.name for each in (file, *d.bases))
    known = next((each for each in chain if not each.is_relative_to(commit.root) or commit.read([each])), None)
    if known is None:
        raise InputError(f"{shown(d.file)} is not in {name}: the description is new, so there is nothing to compare")
    root = output_root(d, out)
    with scratch({}) as folder:
        copy = _Copy(commit, folder)
        try:
            with shown_as(copy.top, Path(copy.top.anchor)):
                revision = _lay_out(name, copy, known, root)
        except InputError as error:
            raise InputError("\n".join([f"in the revision {name}: {error}", *copy.notes(name)])) from None
        if known != file:
            note = f"{file.name} is not in {name}, so it is compared with {known.name}, which it extends."
            revision = replace(revision, notes=(note, *revision.notes))
        yield revision
