"""The review tools, called with the path of a description."""

from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from openarm_pipeline.tools import apply as applying
from openarm_pipeline.tools import explain as explaining
from openarm_pipeline.tools.apply.result import Choices
from openarm_pipeline.tools.uncertainty.analysis import propagate


def apply(files, description, write=False, **choices):
    choices |= {key: tuple(choices[key]) for key in ("skip", "merge", "moved") if key in choices}
    paths = files if isinstance(files, list) else [files]
    return applying.apply(paths, derive(load_description(description)), Choices(**choices), write=write)


def explain(name, description):
    return explaining.explain(derive(load_description(description)), name)


def uncertainty(description, **options):
    return propagate(derive(load_description(description)), **options)
