"""The pipeline's errors. Bad input is one class in both packages, so that a caller catches it once."""

from openarm_validation.errors import InputError, unknown

__all__ = ["InputError", "unknown"]
