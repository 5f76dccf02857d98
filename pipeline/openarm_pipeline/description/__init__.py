"""What somebody measured, looked up or chose: typed, validated and in SI."""

from openarm_pipeline.base.packaged import find_description
from openarm_pipeline.description.load import load_description
from openarm_pipeline.description.schema import Description
from openarm_pipeline.description.weighings import Weighing, read_weighings

__all__ = ["Description", "Weighing", "find_description", "load_description", "read_weighings"]
