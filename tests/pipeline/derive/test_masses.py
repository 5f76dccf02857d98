import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import lstsq

from openarm_pipeline import InputError
from openarm_pipeline.derive.mass.solve import Prior, solve_masses
from openarm_pipeline.description import Weighing


def row(name, grams, *parts, sigma=0.5):
    return Weighing(name, grams / 1e3, sigma / 1e3, dict.fromkeys(parts))


def test_nested_rows_leave_the_remainder_to_each_group():
    priors = {"a": Prior(1, "a"), "b1": Prior(1, "b"), "b2": Prior(3, "b"), "screw": Prior(0.002)}
    allocation = solve_masses(priors, [row("all", 50, *priors), row("a", 8, "a")])
    assert allocation.masses == pytest.approx({"a": 0.008, "b1": 0.01, "b2": 0.03, "screw": 0.002})
    assert (allocation.deciding("a"), allocation.deciding("b")) == ([1], [0, 1])


def test_repeated_readings_are_weighted_by_their_variance():
    allocation = solve_masses({"a": Prior(1, "a")}, [row("fine", 100, "a", sigma=1), row("coarse", 105, "a", sigma=2)])
    assert allocation.masses["a"] == pytest.approx(0.101)
    assert allocation.residuals == pytest.approx((-0.001, 0.004))


def test_some_pieces_weigh_their_share():
    priors = {"screws": Prior(1, "screws", count=8)}
    assert solve_masses(priors, [Weighing("two", 0.002, 1e-4, {"screws": 2})]).masses["screws"] == pytest.approx(0.008)
    with pytest.raises(InputError, match="9 pieces of screws, which has 8"):
        solve_masses(priors, [Weighing("nine", 0.002, 1e-4, {"screws": 9})])


def test_an_assembly_lighter_than_its_members_is_refused_with_just_the_rows_involved():
    priors = {name: Prior(0.1, name) for name in "abc"}
    rows = [row("A", 200, "a"), row("B", 120, "b"), row("Assembly", 312, "a", "b"), row("Bystander", 5, "c")]
    with pytest.raises(InputError, match="contradict") as caught:
        solve_masses(priors, rows)
    assert all(name in str(caught.value) for name in ("'A' (200 g)", "'B' (120 g)", "'Assembly' (312 g)"))
    assert "Bystander" not in str(caught.value)


def test_the_limit_is_three_standard_uncertainties_of_the_misfit():
    priors, limit = {name: Prior(0.1, name) for name in "ab"}, 3 * 0.5 * 3**0.5
    members = [row("A", 200, "a"), row("B", 120, "b")]
    assert solve_masses(priors, [*members, row("Both", 320 + limit * 0.99, "a", "b")]).masses["a"] > 0.2
    with pytest.raises(InputError, match="contradict"):
        solve_masses(priors, [*members, row("Both", 320 + limit * 1.01, "a", "b")])


def test_a_reading_of_fixed_masses_alone_is_still_checked():
    with pytest.raises(InputError, match=r"(?s)fixed masses add up to 320 g.*Give a part `fit`"):
        solve_masses({"a": Prior(0.2), "b": Prior(0.12)}, [row("Assembly", 312, "a", "b")])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([row("C", 1, "c"), row("Both", 10, "a", "b")], r"(?s)'x' \(a\); 'y' \(b\)\. Weigh one.*'Both'"),
        ([row("C", 1, "c"), row("A", 10, "a")], r"group 'y' \(b\)\. No row holds"),
        ([], "No row holds"),
        ([row("C", 1, "c"), row("A", 10, "a"), row("Both", 10, "a", "b")], r"(?s)group 'y' \(b\); .*above zero"),
        ([row("C", 1, "c"), row("A", 10, "a"), row("Both", 7, "a", "b")], r"(?s)leave -3 g.*'A'.*'Both'"),
    ],
)
def test_what_has_no_sound_answer_is_refused(rows, message):
    with pytest.raises(InputError, match=message):
        solve_masses({"a": Prior(1, "x"), "b": Prior(2, "y"), "c": Prior(1, "z")}, rows)


@given(st.integers(0, 2**32), st.integers(1, 8), st.integers(0, 6))
def test_random_overlapping_rows_agree_with_an_independent_least_squares(seed, groups, extra_rows):
    rng = np.random.default_rng(seed)
    truth, guesses = rng.uniform(0.05, 2, groups), 10 ** rng.uniform(-4, 2, groups)
    holds = np.vstack([np.tri(groups), np.eye(groups)[rng.integers(groups, size=extra_rows)] + np.eye(1, groups)]) > 0
    sigmas = rng.uniform(1e-4, 1e-3, len(holds))
    readings = holds @ truth + sigmas * rng.uniform(-0.5, 0.5, len(holds))
    rows = [
        Weighing(str(i), readings[i], sigmas[i], {f"p{g}": None for g in np.flatnonzero(holds[i])})
        for i in rng.permutation(len(holds))
    ]
    masses = solve_masses({f"p{g}": Prior(guesses[g], f"g{g}") for g in range(groups)}, rows).masses
    assert list(masses.values()) == pytest.approx(lstsq(holds / sigmas[:, None], readings / sigmas)[0], rel=1e-10)
