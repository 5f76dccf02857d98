"""`openarm-models identify`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.cli.arguments import quantity, refuse
from openarm_pipeline.cli.common import DescriptionOption, JsonOption, say, show
from openarm_validation.text.options import PackagesOption, named_values, package_folders
from openarm_validation.text.output_file import check_replaceable, write_output
from openarm_validation.trials.options import PLOT_OPTION

if TYPE_CHECKING:
    from openarm_pipeline.tools.identify.corrections import Corrections
    from openarm_pipeline.tools.identify.subject import Subject


def _option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text)


def _subject(
    description: Path | None, variant: str | None, model: Path | None, packages: list[str] | None, logged: list[str]
) -> "Subject":
    from openarm_pipeline.derive.derivation import derive
    from openarm_pipeline.description import load_description
    from openarm_pipeline.tools.identify.subject import from_description, from_file

    if model:
        return from_file(model, package_folders(packages))
    return from_description(derive(load_description(description), say, assets=True), variant, logged)


def _corrections(
    subject: "Subject", angles: str | None, signs: Sequence[list[str] | None], zero: list[str] | None, delay: str | None
) -> "Corrections":
    from openarm_pipeline.tools.identify.arm import free_joints
    from openarm_pipeline.tools.identify.corrections import Corrections
    from openarm_pipeline.tools.identify.names import joint_named

    if angles not in (None, "rad", "deg"):
        raise InputError(f"{angles!r} is neither rad nor deg", key="--angles")
    joints = free_joints(subject.model)
    options = zip(("--reverse", "--reverse-torque"), signs, strict=True)
    both, torque = (frozenset(joint_named(name, joints, option) for name in names or ()) for option, names in options)
    zeros = {}
    for name, text in named_values("--zero", "JOINT=ANGLE", zero or (), last_sign=True).items():
        joint = subject.model.joints[joint_named(name, joints, "--zero")]
        zeros[joint.name] = quantity("--zero", text, "length" if joint.kind == "prismatic" else "angle")
    late = quantity("--delay", delay, "time") if delay else 0.0
    return Corrections("deg" if angles == "deg" else "rad" if angles else None, both, torque, zeros, late)


def _check_logs(fitted: Sequence[Path], test: Sequence[Path], topics: list[str] | None) -> None:
    from openarm_pipeline.tools.identify.logs.read import is_bag

    counts = Counter(path.resolve() for path in fitted)
    if twice := [path for path, count in counts.items() if count > 1]:
        raise InputError("is named twice, and would count as two measurements", file=twice[0])
    if seen := [path for path in test if path.resolve() in counts]:
        raise InputError("is fitted too, so it cannot judge the fit; leave out --test", file=seen[0])
    refuse("no log is a ROS bag", {"--topic": topics and not any(map(is_bag, (*fitted, *test)))})


def _check_target(write: Path, subject: "Subject") -> None:
    from openarm_pipeline.tools.identify.override import KIND

    check_replaceable(write, KIND)
    if subject.derivation and write.resolve() in (file.resolve() for file in subject.derivation.description.files):
        raise InputError("is the description, or one that it extends; name another file", file=write)


def identify(
    logs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="LOG...", help="LeRobot data sets, openarm_datasets, ROS 2 bags, or CSV files."),
    ] = None,
    description: DescriptionOption = None,
    variant: Annotated[str | None, _option("NAME", "By default the one that has the logs' joints.")] = None,
    model: Annotated[Path | None, _option("FILE", "A URDF or an MJCF, in place of a description.")] = None,
    packages: PackagesOption = None,
    test: Annotated[list[Path] | None, _option("LOG", "Judge on this, not on a held-out part. Repeatable.")] = None,
    inertials: Annotated[bool, typer.Option("--inertials", help="Refine the links' inertials too.")] = False,
    loaded: Annotated[list[Path] | None, _option("LOG", "A log with the payload on the arms. Repeatable.")] = None,
    payload: Annotated[str | None, _option("500g", "The weighed payload of each arm.")] = None,
    payload_on: Annotated[list[str] | None, _option("LINK", "Where it is. By default at each arm's end.")] = None,
    write: Annotated[Path | None, _option("FILE", "Save a description that extends yours with the fit.")] = None,
    source: Annotated[str | None, _option("TEXT", "Whose the logs are, for --write. By default their names.")] = None,
    plot: Annotated[Path | None, PLOT_OPTION] = None,
    plan: Annotated[Path | None, _option("FILE", "Only write a motion to record, as CSV.")] = None,
    names: Annotated[
        list[str] | None, _option("NAME=JOINT", "What a name in the logs means; * is any text. Repeatable.", "--map")
    ] = None,
    topic: Annotated[list[str] | None, _option("NAME", "Read only this topic of a bag. Repeatable.")] = None,
    angles: Annotated[str | None, _option("rad|deg", "Where a log does not say: rad, but deg in LeRobot's.")] = None,
    reverse: Annotated[list[str] | None, _option("JOINT", "It counts the other way in the logs. Repeatable.")] = None,
    reverse_torque: Annotated[list[str] | None, _option("JOINT", "Only its torque does. Repeatable.")] = None,
    zero: Annotated[list[str] | None, _option("JOINT=5deg", "Add this to its logged positions. Repeatable.")] = None,
    delay: Annotated[str | None, _option("20ms", "How much later than the positions the torques are logged.")] = None,
    swap_arms: Annotated[bool, typer.Option("--swap-arms", help="The logs have the two arms swapped.")] = False,
    trust_log: Annotated[bool, typer.Option("--trust-log", help="Fit although the logs seem faulty.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Check a model against logs of a real arm, and fit its friction, gains and inertials.

    Exits with 1 if a log is faulty, or if the fit is no better than the model.
    """
    from openarm_pipeline.tools.identify import override
    from openarm_pipeline.tools.identify import plan as planning
    from openarm_pipeline.tools.identify.logs.read import read_log
    from openarm_pipeline.tools.identify.plot import require_matplotlib, save_plot
    from openarm_pipeline.tools.identify.recordings import Naming
    from openarm_pipeline.tools.identify.study import Logs, Options
    from openarm_pipeline.tools.identify.study import identify as study
    from openarm_pipeline.tools.identify.text import as_text

    if model:
        refuse("of no use with --model", {"--description": description, "--variant": variant})
        refuse(
            "extends a description; `openarm-models init --from URDF` makes one, to give with -d", {"--write": write}
        )
    else:
        refuse("of use only with --model", {"--package": packages})
    refuse("of use only with --write", {"--source": None if write else source})
    mass = None if payload is None else quantity("--payload", payload, "mass")
    if mass is not None and mass <= 0:
        raise InputError("must be above zero", key="--payload")
    if plan:
        fitting = {"LOG": logs, "--test": test, "--loaded": loaded, "--write": write, "--plot": plot}
        fitting_flags = {"--inertials": inertials, "--swap-arms": swap_arms, "--trust-log": trust_log}
        reading = {"--map": names, "--topic": topic, "--angles": angles, "--delay": delay}
        axes = {"--reverse": reverse, "--reverse-torque": reverse_torque, "--zero": zero}
        refuse("of no use with --plan", {**fitting, **fitting_flags, **reading, **axes})
        check_replaceable(plan, planning.KIND)
        subject = _subject(description, variant, model, packages, [])
        planned, table = planning.plan(subject, str(plan), mass, payload_on or ())
        write_output(plan, table, planning.KIND)
        show(planned.as_json() if as_json else planned.as_text())
        return
    if not logs:
        raise InputError("name a log, or ask for a motion to record with --plan FILE")
    refuse("needs the payload's mass, as in --payload 500g", {"--loaded": loaded and not mass})
    refuse("needs a log with the payload, as in --loaded LOG", {"--payload": mass and not loaded})
    refuse("of use only with --payload", {"--payload-on": payload_on and not mass})
    _check_logs([*logs, *(loaded or ())], test or (), topic)
    if plot:
        require_matplotlib()

    read = Logs(*([read_log(path, topic or ()) for path in paths or ()] for paths in (logs, loaded, test)))
    naming = Naming(named_values("--map", "NAME=JOINT", names or (), empty=True, last_sign=True), swap_arms)
    logged = [naming.renamed(name) for log in read.plain for name in log.names("pos")]
    subject = _subject(description, variant, model, packages, logged)
    if write:
        _check_target(write, subject)
    corrections = _corrections(subject, angles, (reverse, reverse_torque), zero, delay)
    result, traces = study(
        subject, read, Options(inertials, naming, corrections, mass, payload_on or (), trust_log), say
    )
    if write and result.passed and subject.derivation and subject.robot:
        text = override.override_text(result, subject.derivation.description, subject.robot, write, source)
        write_output(write, text, override.KIND)
        result = replace(result, written=str(write))
    show(result.as_json() if as_json else as_text(result))
    if plot:
        shown = [Path(log).name for log in (map(str, test) if test else result.logs)]
        held_out = "held-out motion of " * bool(result.joints and not test)
        save_plot(traces, f"{Path(result.model).name} against {held_out}{', '.join(shown)}", plot)
    raise typer.Exit(0 if result.passed else 1)
