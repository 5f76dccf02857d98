"""First descriptions: a copy of the packaged one, or one made from a URDF or a STEP file."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.tools.init.assembly.hints import Hints
from openarm_pipeline.tools.init.starter import Starter, write_starter

_URDF_ENDINGS = (".urdf", ".xml", ".xacro")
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
) -> Starter:
    """Writes `folder/measurements/<name>/` and what it needs. Raises `InputError` and writes nothing on bad input."""
    is_urdf = source is not None and source.name.lower().endswith(_URDF_ENDINGS)
    if packages and not is_urdf:
        raise InputError("--package is for the meshes of a URDF, given with --from")
    if (motors or base or up or ignore) and not (source and source.name.lower().endswith(_STEP_ENDINGS)):
        raise InputError("--motors, --base, --up and --ignore are for a STEP file, given with --from")
    hints = Hints(motors, base, up and up.lower().removeprefix("+"), ignore)
    if source is None:
        if name is not None:
            raise InputError("--name goes with --from; to rename the copy, change its `name`")
        from openarm_pipeline.tools.init.packaged_copy import copy_packaged

        starter = copy_packaged()
    elif is_urdf:
        from openarm_pipeline.tools.init.from_urdf import from_urdf

        starter = from_urdf(source, folder, name, packages or {})
    elif source.name.lower().endswith(_STEP_ENDINGS):
        from openarm_pipeline.tools.init.from_step import from_step

        starter = from_step(source, folder, name, progress, hints)
    else:
        kinds = f"a URDF ({', '.join(_URDF_ENDINGS[:2])}) or a STEP file ({', '.join(_STEP_ENDINGS)})"
        raise InputError(f"by its name this is not {kinds}", file=source)
    write_starter(folder, starter)
    return starter
