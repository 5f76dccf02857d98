"""Filters and statistics of sampled signals. Time is the first axis."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage, signal

from openarm_pipeline.base.spatial import Array

Mask = NDArray[np.bool_]

_HIGHEST = 0.4  # of the rate; a slow log gets a lower cut-off


@cache
def _butterworth(relative: float) -> Array:
    return np.asarray(signal.butter(4, relative, fs=1.0, output="sos"))


def low_pass(values: Array, cutoff: float, rate: float) -> Array:
    """Fourth-order Butterworth, forward and backward, so that nothing is delayed."""
    relative = min(cutoff / rate, _HIGHEST)
    padding = min(round(3 / relative), len(values) - 1)
    return np.asarray(signal.sosfiltfilt(_butterworth(relative), values, axis=0, padlen=padding))


def widened(mask: Mask, samples: int) -> Mask:
    return np.asarray(ndimage.maximum_filter1d(mask, 2 * samples + 1, axis=0))


def rms(values: Array) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


def scatter(values: Array) -> float:
    """The standard deviation of normal noise, from its 80th percentile, so that a few outliers do not count."""
    rank = 4 * len(values) // 5
    return float(np.partition(np.abs(values), rank)[rank]) / 1.2816


def correlation_time(residuals: Array, positions: NDArray[np.intp]) -> float:
    """How many samples say as much as one independent sample: 1 + 2 Σ ρ, summed while ρ is above zero.

    `positions` places the residuals on their even grid, so that samples on two sides of a pause are not neighbours.
    """
    series = np.zeros(positions[-1] - positions[0] + 1)
    series[positions - positions[0]] = residuals
    size = fft.next_fast_len(2 * len(series))
    covariance = fft.irfft(np.abs(fft.rfft(series, size)) ** 2, size)[: len(series)]
    if covariance[0] <= 0:
        return 1.0
    end = np.argmax(np.r_[covariance, 0.0] <= 0)
    return float(1 + 2 * covariance[1:end].sum() / covariance[0])
