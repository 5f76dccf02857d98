import numpy as np

from openarm_pipeline.base.reuse import reusable, reusing


def run(subject, code, *arrays):
    """The results, and how many of them were computed."""
    calls = []

    @reusable
    def doubled(array):
        calls.append(array)
        return 2 * array

    with reusing(subject, code):
        return [doubled(np.array(array)).tolist() for array in arrays], len(calls)


def test_only_the_same_arguments_under_the_same_code_are_reused(tmp_path):
    assert run(tmp_path, "code", [1.0], [2.0]) == ([[2], [4]], 2)
    assert run(tmp_path, "code", [1.0], [2.0 + 1e-15]) == ([[2], [2 * (2.0 + 1e-15)]], 1)
    assert run(tmp_path, "edited code", [1.0]) == ([[2]], 1)


def test_the_cache_holds_only_the_last_run(tmp_path):
    run(tmp_path, "code", [1.0])
    run(tmp_path, "code", [2.0])
    assert run(tmp_path, "code", [1.0], [2.0]) == ([[2], [4]], 1)


def test_nothing_is_reused_outside_a_build(tmp_path):
    calls = []
    counted = reusable(lambda: calls.append(1))
    with reusing(tmp_path, "code"):
        counted()
    counted()
    assert len(calls) == 2
