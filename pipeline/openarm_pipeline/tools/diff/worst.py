"""The greatest value of a smooth function of the pose, within the joint limits."""

from collections.abc import Callable

import numpy as np

from openarm_pipeline.base.spatial import Array

_SAMPLES = 2000
_ROUNDS = 60
_TRIALS = 24
_SHRINK = 0.9


def worst_poses(function: Callable[[Array], Array], limits: Array) -> Array:
    """For each output of `function`, which maps (poses, joints) to (poses, outputs), where its size is greatest.

    Sampling alone falls several per cent short in seven dimensions, which would drown a change of one gram. So from
    the best sample for each output and sign, a seeded search takes ever smaller random steps. Some steps draw one
    joint anew, to leave a lower summit.
    """
    random = np.random.default_rng(0)
    low, high = limits.T
    q = random.uniform(low, high, (_SAMPLES, len(low)))
    best, heights = q[:0], function(q[:1])[:0]
    for step in range(_ROUNDS + 1):
        q, values = np.vstack([best, q]), np.vstack([heights, function(q)])
        chosen = np.r_[values.argmax(axis=0), values.argmin(axis=0)]
        best, heights = q[chosen], values[chosen]
        q = np.repeat(best, _TRIALS, axis=0)
        moved = q + 0.15 * _SHRINK**step * (high - low) * random.standard_normal(q.shape)
        q[::4, step % len(low)] = random.uniform(low[step % len(low)], high[step % len(low)], len(q[::4]))
        q = np.clip(np.where(np.arange(len(q))[:, None] % 4 == 0, q, moved), low, high)
    return best
