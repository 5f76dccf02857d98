"""Results of pure functions, kept from one build of a description to the next. A reweighing changes no shape."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar

from openarm_pipeline.base import cache

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_SECTION = "results"
_Results = dict[bytes, bytes]
_old_and_new: ContextVar[tuple[_Results, _Results] | None] = ContextVar("reuse", default=None)


def reusable(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a function whose result follows from its arguments alone. Outside `reusing`, this changes nothing."""

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if (results := _old_and_new.get()) is None:
            return function(*args, **kwargs)
        old, new = results
        # Equal arguments may pickle differently, which costs time; different ones never pickle alike.
        key = hashlib.sha256(pickle.dumps((function.__module__, function.__qualname__, args, kwargs))).digest()
        new[key] = new.get(key) or old.get(key) or pickle.dumps(function(*args, **kwargs))
        result: Result = pickle.loads(new[key])
        return result

    return call


def kept_results() -> _Results:
    """What this run will keep for the next. A forked child hands its own to its parent."""
    return results[1] if (results := _old_and_new.get()) else {}


@contextmanager
def reusing(subject: object, code: str) -> Iterator[None]:
    """Reuse what the last run on `subject` computed, if it ran the same `code`. Only this run's results are kept."""
    stamp = hashlib.sha256(code.encode()).digest()
    stored = cache.get(_SECTION, subject) or b""
    old: _Results = pickle.loads(stored[len(stamp) :]) if stored.startswith(stamp) else {}
    new: _Results = {}
    token = _old_and_new.set((old, new))
    try:
        yield
    finally:
        _old_and_new.reset(token)
    if new.keys() != old.keys():
        cache.put(stamp + pickle.dumps(new), _SECTION, subject)
