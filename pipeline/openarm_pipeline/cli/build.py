"""`openarm-models build`."""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.forks import allowing_forks
from openarm_pipeline.base.packaged import find_description
from openarm_pipeline.base.reuse import reusing
from openarm_pipeline.base.shown import shown
from openarm_pipeline.building.side_gate import Gate, side_gate
from openarm_pipeline.building.unchanged import Printed, code_state, recall, remember
from openarm_pipeline.cli.common import DESCRIPTION_HELP, say, show
from openarm_validation.text.json_output import to_json
from openarm_validation.text.tables import columns
from openarm_validation.text.wording import counted, printable

if TYPE_CHECKING:
    from openarm_pipeline.building.build import BuildResult

_MOST_NAMES = 8


def _as_text(result: "BuildResult") -> str:
    *first, last = map(shown, filter(None, (result.mjcf_folder, result.urdf_folder, result.usd_folder)))
    folders = f"{', '.join(first)} and {last}"
    blocks = [result.validation.as_text().rstrip()]
    if distance := result.yardstick:
        table = columns(*distance.as_table(), "<>>>", indent="  ")
        blocks.append(f"Distance to {distance.name}:\n{table}\n  {distance.torque_line()}")
    if not result.passed:
        blocks.append("Validation failed, so no file was replaced.")
    elif not result.changed:
        blocks.append(f"{folders} are up to date.")
    else:
        listed = result.changed if len(result.changed) <= _MOST_NAMES else ()
        blocks.append("\n  ".join([f"Changed {len(result.changed)} file(s) in {folders}.", *listed]))
    return "\n\n".join(blocks)


def _notes(result: "BuildResult") -> Iterator[str]:
    for note in (*result.unchecked, *result.left_alone, *result.unused_answers):
        yield printable(f"note: {note}")
    for warning in result.warnings:
        yield printable(f"warning: {warning}")
    subjects: dict[str, dict[str, str]] = {}
    for detail in result.warning_details:
        if detail.reason is None and detail.rule != "lock":
            subjects.setdefault(detail.rule, {})[detail.subject or "*"] = "REASON"
    if subjects:
        first = {rule: dict(islice(names.items(), 2)) for rule, names in subjects.items()}
        answer = json.dumps(first, ensure_ascii=False)
        yield printable(f"Where a figure is right as it is, say why in the description: accept: {answer}")
    if accepted := sum(detail.reason is not None for detail in result.warning_details):
        yield f"The description answers {counted(accepted, 'warning')}; --json lists them."


def _as_json(result: "BuildResult") -> dict[str, object]:
    return {
        "passed": result.passed,
        "mjcf_folder": str(result.mjcf_folder),
        "urdf_folder": str(result.urdf_folder),
        "usd_folder": result.usd_folder and str(result.usd_folder),
        "left_alone": result.left_alone,
        "changed": result.changed,
        "warnings": result.warnings,
        "warning_details": [asdict(warning) for warning in result.warning_details],
        "unused_answers": result.unused_answers,
        "unchecked": result.unchecked,
        "yardstick": asdict(result.yardstick) if result.yardstick else None,
        "validation": result.validation.as_dict(),
    }


def _printed(result: "BuildResult", as_json: bool) -> Printed:
    text = to_json(_as_json(result)) if as_json else _as_text(result)
    return Printed(result.mjcf_folder.name, list(_notes(result)), text)


def _print(printed: Printed) -> None:
    for note in printed.notes:
        say(note)
    show(printed.result)


def _build(
    file: Path,
    out: Path,
    vendor_meshes: Path | None,
    strict: bool,
    as_json: bool,
    get_gate: Callable[[], Gate],
    built: dict[str, Path],
) -> bool:
    """`built` holds the description of each robot that this command has built, and gains this one's."""
    # Both paths, since a link to a description finds the files that it names beside the link.
    request = (Path.cwd(), file.absolute(), file.resolve(), out, vendor_meshes, strict, as_json)
    if printed := recall(request):
        say("No input, output or code has changed since the last build, so its checks stand.")
        _print(printed)
        built[printed.robot] = file
        return True
    started, gate = time.time_ns(), get_gate()  # before the imports, so that the gate's run beside them
    vendor = vendor_meshes and vendor_meshes.absolute()
    with reusing(file.resolve(), code_state()):
        from openarm_pipeline.building.build import watched_build
        from openarm_pipeline.description import load_description

        d = load_description(file.absolute())
        if (other := built.setdefault(d.name, file)).absolute() != file.absolute():
            raise d.error(("name",), f"would replace the models of {shown(other)}; rename one, or use another --out")
        result, watched = watched_build(d, out.absolute(), vendor, say, strict, gate)
    _print(_printed(result, as_json))
    if watched:
        remember(request, watched, _printed(replace(result, changed=()), as_json), started)
    return result.passed


def _check(file: Path, out: Path, vendor_meshes: Path | None, as_json: bool) -> bool:
    from openarm_pipeline.building.build import stale_files

    stale = [shown(path) for path in stale_files(file, out, vendor_meshes=vendor_meshes, progress=say)]
    lines = ["Stale; build again:", *stale] if stale else ["The generated files and locks are up to date."]
    show(to_json({"stale": stale}) if as_json else "\n  ".join(lines))
    return not stale


def build(
    descriptions: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[DESCRIPTION]...", help=f"{DESCRIPTION_HELP} Several are built in turn."),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where mjcf/, urdf/ and usd/ go.")] = Path(),
    vendor_meshes: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Take the visual meshes from this checkout of the maker's.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing: read the CAD anew, and exit 1 if a file or lock is stale.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail on a warning that the description does not answer.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Compute, emit and validate the models, and only then replace the old ones."""
    files = [find_description(description) for description in descriptions or (None,)]
    if check and strict:
        raise InputError("--check only compares files, and finds no warnings; use --strict on a build")
    if as_json and len(files) > 1:
        raise InputError("--json prints one result; name one description")
    passed, built = True, dict[str, Path]()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are tiny, and its threads would rule out a fork
    with allowing_forks(), ExitStack() as stack:
        get_gate = cache(lambda: stack.enter_context(side_gate(expect_usd=(out / "usd").is_dir())))
        for file in files:
            say(f"{'Checking' if check else 'Building'} {shown(file)}")
            if check:
                passed &= _check(file, out, vendor_meshes, as_json)
            else:
                passed &= _build(file, out, vendor_meshes, strict, as_json, get_gate, built)
    raise typer.Exit(0 if passed else 1)
