"""The poses at which smooth functions of the pose are greatest and least, within the joint limits."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from openarm_pipeline.base.spatial import Array

Outputs = NDArray[np.intp]

_SAMPLES = 2000
_CLIMBERS = 256  # shared among the outputs, so that a long arm costs no more for each link than a short one
_MOST_STARTS = 16
_ROUNDS = 50
_FIRST_STEP, _GROW, _SHRINK = 0.1, 1.2, 0.5


def worst_poses(
    values: Callable[[Array], Array], slopes: Callable[[Array, Outputs], tuple[Array, Array]], limits: Array
) -> Array:
    """Two poses for each output of `values`, which maps (poses, joints) to (poses, outputs).

    `slopes` gives one chosen output at each pose, and its gradient. Sampling alone falls several per cent short in
    seven dimensions, which would drown a change of one gram. So the best samples for each output and sign climb by
    resilient propagation: each joint's step grows while its slope keeps its sign, and shrinks when that turns.
    """
    low, high = limits.T
    q = np.random.default_rng(0).uniform(low, high, (_SAMPLES, len(low)))
    sampled = values(q)
    count = sampled.shape[1]
    starts = min(max(_CLIMBERS // (2 * count), 1), _MOST_STARTS)
    q = q[np.argsort(np.c_[-sampled, sampled], axis=0)[:starts].ravel()]
    outputs, signs = np.tile(np.arange(count), 2 * starts), np.tile(np.repeat([1.0, -1.0], count), starts)
    best, heights = q.copy(), np.full(len(q), -np.inf)
    steps, before = np.full_like(q, _FIRST_STEP), np.zeros_like(q)
    for _ in range(_ROUNDS):
        value, gradient = slopes(q, outputs)
        higher = signs * value > heights
        best[higher], heights[higher] = q[higher], (signs * value)[higher]
        uphill = np.sign(signs[:, None] * gradient)
        turned = uphill * before < 0
        steps = np.minimum(steps * np.where(turned, _SHRINK, np.where(uphill * before > 0, _GROW, 1)), _FIRST_STEP)
        before = np.where(turned, 0, uphill)
        q = np.clip(q + before * steps * (high - low), low, high)
    return np.asarray(best.reshape(starts, 2 * count, -1)[heights.reshape(starts, -1).argmax(axis=0), range(2 * count)])
