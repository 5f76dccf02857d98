"""Open CASCADE, in processes of its own. Only `pool` is for the main process; the rest imports OCP."""

from openarm_pipeline.base.errors import InputError


class NoKernelError(InputError):
    """Open CASCADE cannot be loaded on this machine."""
