"""The pipeline's errors. Bad input is one class in both packages, so that a caller catches it once."""

from openarm_validation.text.errors import InputError, did_you_mean, unknown

__all__ = ["InputError", "did_you_mean", "unknown"]
