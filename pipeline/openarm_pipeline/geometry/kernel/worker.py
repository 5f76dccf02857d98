"""A kernel process: answers the jobs of `pool` until its input closes."""

import gc
import os
import pickle
import sys
from contextlib import suppress
from typing import Any

from openarm_pipeline.geometry.kernel.pool import Fault, Job, NoKernel


def answer(job: Job) -> Any:
    try:
        from openarm_pipeline.geometry.kernel import features, integrate, solid
    except ImportError as error:
        return NoKernel(str(error))
    tasks: dict[str, Any] = {
        "measure": integrate.measure,
        "tessellate": features.tessellate,
        "extents": features.extents,
        "hole_walls": features.hole_walls,
    }
    task, text, arguments = job
    try:
        return tasks[task](solid.load(text), *arguments)
    except solid.UnusableError as error:
        return Fault(str(error))
    except Exception as error:  # OCP's exceptions share no base of their own
        return Fault(f"made the geometry kernel fail ({type(error).__name__}: {error})")


def main() -> None:
    # Open CASCADE prints to the standard output, so answers go through a copy of it.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    gc.set_threshold(200_000)  # the kernel's bindings are many objects, and live to the end
    with suppress(ImportError):  # the first answer reports it
        import OCP  # noqa: F401 (load it while the main process is still reading the file)
    with suppress(EOFError):
        while True:
            pickle.dump(answer(pickle.load(sys.stdin.buffer)), answers)
            answers.flush()


if __name__ == "__main__":
    main()
