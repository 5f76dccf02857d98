"""A description that builds the same robot as a URDF, a xacro file or an MJCF."""

import copy
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.shown import shown
from openarm_pipeline.tools.init.dry_run import DryRun, dry_run
from openarm_pipeline.tools.init.importing.draft import Draft
from openarm_pipeline.tools.init.importing.mend import Fault, find_faults
from openarm_pipeline.tools.init.importing.mjcf import mjcf_draft
from openarm_pipeline.tools.init.importing.mjcf_source import read_source
from openarm_pipeline.tools.init.importing.motors import borrow_motors
from openarm_pipeline.tools.init.importing.tree import let_float, settle_motion
from openarm_pipeline.tools.init.importing.urdf import urdf_draft
from openarm_pipeline.tools.init.importing.writing import folder_files, in_degrees
from openarm_pipeline.tools.init.importing.xacro_file import expand, is_xacro
from openarm_pipeline.tools.init.json_schema import SCHEMA_FILE, schema_text
from openarm_pipeline.tools.init.starter import Starter, description_folder, refuse_existing, robot_name
from openarm_pipeline.tools.init.yaml_text import flow
from openarm_validation.linting.rules import structural_findings
from openarm_validation.model.robot import LinkPair, Model
from openarm_validation.readers.any_format import computable, read_model
from openarm_validation.readers.urdf import read_urdf
from openarm_validation.text.wording import counted, millimetres
from openarm_validation.text.xmlfile import Element, is_file, load_xml, parse_xml

EXPANDED_FILE = "expanded.urdf"
# Faults that leave no robot to describe, and those that leave one only once they are mended.
_FATAL_RULES, _MENDABLE_RULES = ("structure", "number"), ("axis", "mimic")
_MOST_DIFFERENCES = 12
_TOUCHING = 1e-4  # m; closed fingers overlap by this much, and must go on colliding


@dataclass(frozen=True)
class Options:
    packages: Mapping[str, Path] = field(default_factory=dict)
    arguments: Mapping[str, str] = field(default_factory=dict)
    """Of a xacro file."""
    mjcf: Path | None = None
    """For a URDF's motors and gains."""
    mjcf_beside: bool = True
    """Without `mjcf`, whether one of the URDF's name serves."""
    floating: bool = False
    mend: bool = False


@dataclass(frozen=True)
class _Source:
    draft: Draft
    model: Model
    name: str


def _refuse_faults(model: Model, mend: bool, expanded: bool) -> None:
    rules = _FATAL_RULES if mend else _FATAL_RULES + _MENDABLE_RULES
    faults = [each for each in structural_findings(model) if each.severity == "error" and each.rule in rules]
    lines = [f"{model.path}{f':{each.line}' if each.line and not expanded else ''}: {each}" for each in faults]
    if faults and all(each.rule in _MENDABLE_RULES for each in faults):
        lines.append("With --mend, init puts that right.")
    if lines:
        raise InputError("\n".join(lines))


def _add_motors(draft: Draft, file: Path, model: Model, options: Options) -> None:
    stem = file.name.removesuffix(".xacro").removesuffix(".urdf")
    beside = (file.with_name(stem + ending) for ending in (".xml", ".mjcf") if options.mjcf_beside)
    if (mjcf := options.mjcf or next(filter(is_file, beside), None)) is None:
        return
    try:
        if (root := load_xml(mjcf)).tag != "mujoco":
            raise InputError(f"--mjcf: the root element is <{root.tag}>, not <mujoco>", file=mjcf)
        source = read_source(mjcf, root, visuals=False)
    except InputError as error:
        if options.mjcf:
            raise
        draft.notes.add(f"no motors are taken from the file beside it: {error}")
        return
    borrow_motors(draft, model, source.model, source.spec, prevails=options.mjcf is not None)


def _from_urdf(file: Path, root: Element, options: Options) -> _Source:
    if root.tag == "robot" and (is_xacro(root) or file.suffix.lower() == ".xacro"):
        expanded = expand(file, options.packages, options.arguments)
        root, packages = parse_xml(expanded.content), expanded.packages
        if root.find("link") is None:
            raise InputError("expands to no link; if it only defines macros, give the file that calls them", file=file)
        model = computable(read_urdf(file, root, None, packages))
    elif options.arguments:
        raise InputError("--arg is for a xacro file, and this is none", file=file)
    else:
        expanded, packages, model = None, options.packages, read_model(file, packages=options.packages)
    _refuse_faults(model, options.mend, expanded is not None)
    draft = urdf_draft(file, root, model, packages)
    if expanded:
        draft.files[EXPANDED_FILE] = expanded.content
        for name, value in expanded.defaults.items():
            draft.notes.add("xacro arguments have their defaults; --arg sets them", f"{name}={value}")
        for remark in expanded.remarks:
            draft.notes.add(f"xacro says: {remark}")
    _add_motors(draft, file, model, options)
    if options.floating:
        let_float(draft)
    return _Source(draft, model, root.get("name") or file.name.partition(".")[0])


def _read(file: Path, options: Options) -> _Source:
    if (root := load_xml(file)).tag != "mujoco":
        return _from_urdf(file, root, options)
    if is_xacro(root):
        raise InputError("this is a xacro template of an MJCF; expand it with `xacro` first", file=file)
    if options.mjcf or options.arguments or options.packages:
        raise InputError("--mjcf, --arg and --package are for a URDF or a xacro file, and this is an MJCF", file=file)
    source = read_source(file, root)
    named = root.get("model", "scene").lower().split()[-1:] not in ([], ["scene"])
    name = root.get("model") if named else file.absolute().parent.name if file.stem == "scene" else file.stem
    return _Source(mjcf_draft(source, options.floating), source.original, name)


def _mended(draft: Draft, faults: list[Fault]) -> Draft:
    """With each original figure, and the reason, beside the new one."""
    draft = replace(draft, links=copy.deepcopy(draft.links))
    for fault in faults:
        link = draft.links[fault.link]
        before, after = in_degrees(getattr(link, fault.key) or {}), in_degrees(fault.mended)
        was = {key: value for key, value in before.items() if after.get(key) != value}
        link.comments += [f"MENDED: {fault.subject}: {fault.reason}.", f"  Now {fault.remedy}."]
        link.comments += [f"  Was {flow(was)}"] if was else []
        setattr(link, fault.key, fault.mended)
    return draft


def _settle_overlaps(draft: Draft, overlaps: Mapping[LinkPair, float], keep: bool) -> None:
    """A build refuses links that overlap at rest, unless they are excluded or the overlap is allowed."""
    pairs = (f"{a} and {b} by {millimetres(depth)}" for (a, b), depth in overlaps.items())
    if keep:
        draft.notes.add("these overlap at rest, which `overlap_tolerance` allows; --mend excludes deep ones", *pairs)
        draft.variant["overlap_tolerance"] = math.ceil(max(overlaps.values()) * 1e4 + 0.1) / 1e4
        return
    draft.notes.add("these overlap at rest, so they are excluded from contact", *pairs)
    draft.excludes.update(dict.fromkeys(overlaps, "They overlap at rest"))
    if colliding := [pair for pair in draft.variant.pop("collide", ()) if pair not in overlaps]:
        draft.variant["collide"] = colliding


def _tried(draft: Draft, source: _Source, name: str, home: Path, mend: bool, validate: bool) -> DryRun:
    """Builds the draft, and gives it what it needs so that links collide as in the source."""
    # Visuals have been read, change no check, and would take most of the time.
    bare = replace(draft, links={label: replace(link, visuals=[]) for label, link in draft.links.items()})

    def run(validate: bool) -> DryRun:
        return dry_run(folder_files(bare, name, source.model.path.name), home, validate=validate, original=source.model)

    from_mjcf = source.model.format == "MJCF"
    if from_mjcf and (added := run(validate=False).excludes):
        draft.variant["collide"] = sorted(added)
    result = run(validate)
    if result.overlaps:
        shallow = max(result.overlaps.values()) <= _TOUCHING
        _settle_overlaps(draft, result.overlaps, keep=from_mjcf and (shallow or not mend))
        result = run(validate) if validate else result
    return result


def _verdict(result: DryRun, source: str, changed: set[str]) -> tuple[str, ...]:
    if result.causes is None:
        return ()
    causes = [each for each in result.causes if each.subject not in changed and each.kind != "unsound"]
    if not causes:
        return (f"Built, it compares equal to {source}" + (", but for what was mended." if changed else "."),)
    more = [f"  and {len(causes) - _MOST_DIFFERENCES} more"] if len(causes) > _MOST_DIFFERENCES else []
    heading = f"Built, it has {counted(len(causes), 'difference')} from {source}, which is A here:"
    return (heading, *(f"  {each}" for each in causes[:_MOST_DIFFERENCES]), *more)


def from_robot_file(file: Path, project: Path, chosen: str | None, options: Options) -> Starter:
    source = _read(file, options)
    draft, name = source.draft, robot_name(chosen, source.name)
    home = project / description_folder(name)
    refuse_existing(home)
    faults = find_faults(draft)
    sound = _mended(draft, faults)  # shares all but its links with `draft`
    settle_motion(sound)
    result = _tried(sound, source, name, home, options.mend, validate=options.mend or not faults)
    place = shown(home / EXPANDED_FILE) if EXPANDED_FILE in draft.files else file
    notes, problems = draft.notes.lines(whole=False), []
    for fault in faults:
        line, text = draft.links[fault.link].lines.get(fault.key), f"{fault.subject}: {fault.reason}"
        if options.mend:
            notes.append(f"mended {fault.subject}: {fault.reason}. Now {fault.remedy}")
        else:
            draft.links[fault.link].comments.append(f"FIX THIS: {f'line {line}: ' if line else ''}{text}")
            problems.append(f"{place}{f':{line}' if line else ''}: {text}")
    summary = _verdict(result, file.name, {each for fault in faults for each in (fault.link, fault.subject)})
    if problems:
        settle_motion(draft)
        summary = ("With --mend, init writes the nearest physical value for each, with the original beside it.",)
    files = folder_files(draft if problems else sound, name, file.name) | {SCHEMA_FILE: schema_text().encode()}
    return Starter(name, {description_folder(name): files}, tuple(notes), (*problems, *result.problems), summary)
