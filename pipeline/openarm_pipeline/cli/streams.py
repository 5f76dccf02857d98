"""Standard output and error that may be closed, full, or piped to a reader that has left."""

import io
import os
import sys
from typing import Any, TextIO

from openarm_pipeline.base.errors import InputError


class _Stream(io.FileIO):
    """After a failed write it drops the rest, so that the command finishes its work and keeps its exit code."""

    failure: OSError | None = None

    def write(self, data: Any, /) -> int:
        if self.failure is None:
            try:
                return super().write(data)
            except OSError as error:
                self.failure = error
        return len(data)


def _guarded(descriptor: int, stream: TextIO | None) -> TextIO:
    if stream is None:  # closed: the next file to be opened would take its number, and get the libraries' messages
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    raw = io.BufferedWriter(_Stream(descriptor, "w", closefd=False))
    return io.TextIOWrapper(raw, stream.encoding if stream else "utf-8", "backslashreplace", line_buffering=True)


def guard_streams() -> None:
    """Streams that a caller has replaced are left alone."""
    if sys.stdout is sys.__stdout__:
        sys.stdout = _guarded(1, sys.stdout)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _guarded(2, sys.stderr)


def finish_output() -> None:
    """Raises if the result did not arrive. A reader that has left, such as `head`, did not want it."""
    sys.stdout.flush()
    raw = getattr(getattr(sys.stdout, "buffer", None), "raw", None)
    if isinstance(raw, _Stream) and raw.failure and not isinstance(raw.failure, BrokenPipeError):
        raise InputError(f"cannot write the result to standard output: {raw.failure.strerror}")
