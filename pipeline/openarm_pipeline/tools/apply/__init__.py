"""`apply`: write the computed inertials and gripper parameters into hand-kept MJCF and URDF files."""

import difflib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.replacing import replace_file
from openarm_pipeline.base.shown import shown
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.tools.apply.editing import edit_model
from openarm_pipeline.tools.apply.fitting import our_models
from openarm_pipeline.tools.apply.result import ApplyResult, Choices
from openarm_pipeline.tools.apply.source import Documents, load_documents
from openarm_pipeline.tools.apply.text import Document


def _diff(old: Document, new: Document) -> str:
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", document.text) for document in (old, new))
    lines = difflib.unified_diff(before, after, shown(old.path), shown(new.path), n=1)
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def _write_all(pairs: list[tuple[Document, Document]]) -> None:
    """Every file or none: if one fails, those before it get their old bytes back."""
    written: list[Document] = []
    try:
        for old, new in pairs:
            try:
                if not os.access(old.path, os.W_OK):
                    raise InputError(f"{shown(old.path)} is read-only; no file was changed")
                if old.path.read_bytes() != old.as_bytes():
                    raise InputError(f"{shown(old.path)} was saved by another program meanwhile; no file was changed")
                replace_file(old.path, new.as_bytes())
            except OSError as error:
                raise InputError(f"cannot write {shown(old.path)}: {error.strerror}; no file was changed") from None
            written.append(old)
    except BaseException:
        for old in written:
            replace_file(old.path, old.as_bytes())
        raise


def apply(paths: Sequence[Path], derivation: Derivation, choices: Choices, *, write: bool = False) -> ApplyResult:
    """Put the derived values into existing models, and with `write` save them.

    What can be placed is written even if the rest cannot: see `ApplyResult.passed`.
    """
    loaded = {path: load_documents(path) for path in paths}
    original = {key: document for documents in loaded.values() for key, document in documents.items()}
    ours = our_models(derivation, choices)

    models = []
    current: Documents = original
    for path in loaded:
        model, current = edit_model(path, current, ours, choices)
        models.append(model)
    if sum(map(len, loaded.values())) > len(original):  # they share a file, so one may have undone another's values
        for path in loaded:
            if undone := edit_model(path, current, ours, choices)[0].changed:
                raise InputError(
                    f"{shown(path)}: needs another {undone[0].message} for {undone[0].subject} than a model that it "
                    "shares a file with; no file was changed"
                )
    pairs = [(old, current[key]) for key, old in original.items() if current[key] != old]
    if write:
        _write_all(pairs)
    changed = tuple(shown(old.path) for old, _ in pairs)
    return ApplyResult(tuple(models), changed, "".join(_diff(*pair) for pair in pairs), write and bool(pairs))
