"""The commands `lint` and `compare`. The engines are imported only when one runs."""

from pathlib import Path
from typing import Annotated

import typer

from openarm_validation.results.junit import JUNIT, comparison_as_junit, lint_as_junit
from openarm_validation.results.values import DEFAULT_POSES, DEFAULT_TOLERANCE, Finding, LintReport
from openarm_validation.text.errors import InputError
from openarm_validation.text.json_output import to_json
from openarm_validation.text.options import PackagesOption, named_values, package_folders
from openarm_validation.text.output_file import check_replaceable, write_output
from openarm_validation.text.wording import printable

_Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
_Junit = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the result as JUnit XML.")]
_Srdf = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A URDF's excluded pairs. Default: the .srdf of the same name.")
]


def lint(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="URDF, MJCF or USD files.")],
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    skip_others: Annotated[
        bool, typer.Option("--skip-others", help="Pass over XML files and USD layers that hold no robot.")
    ] = False,
    srdf: _Srdf = None,
    packages: PackagesOption = None,
    as_json: _Json = False,
    junit: _Junit = None,
) -> None:
    """Check that each URDF, MJCF or USD is physically sound."""
    from openarm_validation.linting.lint import lint as lint_file
    from openarm_validation.readers.any_format import NotAModel

    if junit:
        check_replaceable(junit, JUNIT)
    folders = package_folders(packages)
    reports, unusable = [], []
    for file in files:
        try:
            reports.append(lint_file(file, srdf=srdf, packages=folders))
        except InputError as error:
            if skip_others and isinstance(error, NotAModel):
                typer.echo(printable(f"{file}: skipped, as it is not a whole URDF, MJCF or USD"), err=True)
            else:  # the other files still get their turn
                unusable.append(LintReport(str(file), (Finding("error", "input", "", str(error)),)))
    passed = not unusable and not any(report.findings if strict else report.errors for report in reports)
    if as_json:
        if reports or not unusable:
            typer.echo(to_json({"passed": passed, "files": [report.as_dict() for report in (*reports, *unusable)]}))
    else:
        for report in reports:
            typer.echo(report.as_text())
    if junit:
        write_output(junit, lint_as_junit([*reports, *unusable], strict), JUNIT)
    if unusable:
        raise InputError(printable("\nerror: ".join(str(report.findings[0]) for report in unusable)))
    if not passed:
        raise typer.Exit(1)


def compare(
    a: Annotated[Path, typer.Argument(metavar="A", help="A URDF, MJCF or USD file.")],
    b: Annotated[Path, typer.Argument(metavar="B", help="Another, in any of these formats.")],
    tolerance: Annotated[
        float, typer.Option(help="Relative. The default suits files printed with six digits.")
    ] = DEFAULT_TOLERANCE,
    absolute: Annotated[
        float | None, typer.Option(help="A limit in SI units on frames, inertials and dynamics.")
    ] = None,
    poses: Annotated[int, typer.Option(help="Random poses, besides zero and both limits.")] = DEFAULT_POSES,
    seed: Annotated[int, typer.Option(help="For the random poses.")] = 0,
    prefix_a: Annotated[str, typer.Option(metavar="TEXT", help="Drop this from the start of A's names.")] = "",
    prefix_b: Annotated[str, typer.Option(metavar="TEXT", help="Drop this from the start of B's names.")] = "",
    mapping: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="IN_A=IN_B", help="Pair two links, sites or joints. May be repeated."),
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="Accept a kind of cause, such as damping. May be repeated.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Demand the same links, names and frames too.")] = False,
    srdf: _Srdf = None,
    packages: PackagesOption = None,
    as_json: _Json = False,
    junit: _Junit = None,
) -> None:
    """Say whether two URDF, MJCF or USD files are the same robot, and if not, why."""
    from openarm_validation.comparison.compare import compare as compare_files

    if junit:
        check_replaceable(junit, JUNIT)
    result = compare_files(
        a,
        b,
        tolerance=tolerance,
        absolute=absolute,
        poses=poses,
        seed=seed,
        prefix_a=prefix_a,
        prefix_b=prefix_b,
        mapping=named_values("--map", "IN_A=IN_B", mapping or ()),
        ignore=ignore or (),
        strict=strict,
        srdf=srdf,
        packages=package_folders(packages),
    )
    typer.echo(result.as_json() if as_json else result.as_text())
    if junit:
        write_output(junit, comparison_as_junit(result), JUNIT)
    if not result.passed:
        raise typer.Exit(1)
