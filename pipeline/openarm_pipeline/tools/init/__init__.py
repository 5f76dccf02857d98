"""First descriptions: a copy of the packaged one, or one made from a URDF, an MJCF or a STEP file."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.tools.init.assembly.hints import Hints
from openarm_pipeline.tools.init.starter import Starter, write_starter

_ROBOT_ENDINGS = (".urdf", ".xacro", ".xml", ".mjcf")
_STEP_ENDINGS = (".step", ".stp", ".stpz", ".p21", ".step.gz", ".stp.gz")


def start(
    folder: Path,
    source: Path | None = None,
    *,
    name: str | None = None,
    packages: Mapping[str, Path] | None = None,
    progress: Callable[[str], None] | None = None,
    motors: Sequence[str] = (),
    base: str | None = None,
    up: str | None = None,
    ignore: Sequence[str] = (),
    arguments: Mapping[str, str] | None = None,
    mjcf: Path | None = None,
    mjcf_beside: bool = True,
    floating: bool = False,
    mend: bool = False,
) -> Starter:
    """Writes `folder/measurements/<name>/` and what it needs. Raises `InputError` and writes nothing on bad input."""
    is_robot = source is not None and source.name.lower().endswith(_ROBOT_ENDINGS)
    if packages and not is_robot:
        raise InputError("--package is for the meshes of a URDF, given with --from")
    if (motors or base or up or ignore) and not (source and source.name.lower().endswith(_STEP_ENDINGS)):
        raise InputError("--motors, --base, --up and --ignore are for a STEP file, given with --from")
    hints = Hints(motors, base, up and up.lower().removeprefix("+"), ignore)
    given = {"--arg": arguments, "--mjcf": mjcf, "--no-mjcf": not mjcf_beside, "--floating": floating, "--mend": mend}
    if not is_robot and (option := next((option for option in given if given[option]), None)):
        raise InputError(f"{option} goes with --from and a URDF, a xacro file or an MJCF")
    if mjcf and not mjcf_beside:
        raise InputError("give --mjcf or --no-mjcf, not both")
    if source is None:
        if name is not None:
            raise InputError("--name goes with --from; to rename the copy, change its `name`")
        from openarm_pipeline.tools.init.packaged_copy import copy_packaged

        starter = copy_packaged()
    elif is_robot:
        from openarm_pipeline.tools.init.importing.convert import Options, from_robot_file

        options = Options(packages or {}, arguments or {}, mjcf, mjcf_beside, floating, mend)
        starter = from_robot_file(source, folder, name, options)
    elif source.name.lower().endswith(_STEP_ENDINGS):
        from openarm_pipeline.tools.init.from_step import from_step

        starter = from_step(source, folder, name, progress, hints)
    else:
        kinds = f"a URDF, a xacro file or an MJCF ({', '.join(_ROBOT_ENDINGS)})"
        kinds += f", or a STEP file ({', '.join(_STEP_ENDINGS)})"
        raise InputError(f"by its name this is not {kinds}", file=source)
    write_starter(folder, starter)
    return starter
