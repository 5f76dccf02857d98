"""NumPy archives with `times`, `positions` and `torques`, as FloBaRoID writes them."""

from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.tools.identify.logs.log import Log, Quantity, Series

_ARRAYS: dict[str, Quantity] = {"positions": "pos", "torques": "torque"}


def read_arrays(path: Path) -> Log:
    """The columns have no names; they are called 1, 2 and so on."""
    try:
        with np.load(path, allow_pickle=False) as archive:
            time = np.asarray(archive["times"], dtype=float).ravel()
            tables = {name: np.asarray(archive[name], dtype=float) for name in _ARRAYS if name in archive}
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(f"is no archive of `times`, `positions` and `torques`: {error}", file=path) from None
    episode: dict[tuple[str, Quantity], Series] = {}
    for name, table in tables.items():
        if table.ndim != 2 or len(table) != len(time):
            raise InputError(
                f"has the shape {table.shape}, and needs a row for each of {len(time)} times", file=path, key=name
            )
        episode |= {(str(n), _ARRAYS[name]): Series.tidied(time, column) for n, column in enumerate(table.T, 1)}
    return Log(path, (episode,), "add an array `torques` of the same shape as `positions`", numbered=True)
