"""Run the pipeline with one of its source lines changed."""

import inspect
from contextlib import contextmanager
from importlib import import_module
from types import CodeType


def _codes(code):
    """The code of each function and method, by name and first line."""
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield (constant.co_qualname, constant.co_firstlineno), constant
            yield from _codes(constant)


def _functions(module):
    classes = [value for value in vars(module).values() if inspect.isclass(value)]
    for owner in (module, *classes):
        for value in list(vars(owner).values()):
            function = (
                value.fget if type(value) is property else value.__func__ if type(value) is staticmethod else value
            )
            if inspect.isfunction(function) and function.__code__.co_filename == module.__file__:
                yield function


@contextmanager
def with_source(module, source):
    """Within it, the module's functions run as `source` has them, also where they were imported by name."""
    codes = dict(_codes(compile(source, module.__file__, "exec", dont_inherit=True)))
    before = {function: function.__code__ for function in _functions(module)}
    try:
        for function, code in before.items():
            function.__code__ = codes[code.co_qualname, code.co_firstlineno]
        yield
    finally:
        for function, code in before.items():
            function.__code__ = code


def misquoted(name, old):
    """What keeps `old` from naming one place in a module of the pipeline, if anything does."""
    try:
        count = inspect.getsource(import_module(f"openarm_pipeline.{name}")).count(old)
    except ModuleNotFoundError as error:
        return str(error)
    return None if count == 1 else f"openarm_pipeline.{name} has {old!r} {count} times, not once"


def mutated(name, old, new):
    assert not (problem := misquoted(name, old)), problem
    module = import_module(f"openarm_pipeline.{name}")
    return with_source(module, inspect.getsource(module).replace(old, new))
