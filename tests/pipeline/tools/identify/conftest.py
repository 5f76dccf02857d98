import pytest

from support.logged_arm import TRUTH, simulate, small_description, subject_of, waves


@pytest.fixture(scope="session")
def one_arm(tmp_path_factory):
    return subject_of(small_description(tmp_path_factory.mktemp("one_arm"), arms=["right"]))


@pytest.fixture(scope="session")
def two_arms(tmp_path_factory):
    return subject_of(small_description(tmp_path_factory.mktemp("two_arms")))


@pytest.fixture(scope="session")
def run(one_arm):
    """Without noise."""
    return simulate(one_arm, list(one_arm.model.joints), *waves(3), TRUTH)


@pytest.fixture(scope="session")
def run_of_two(two_arms):
    truth = TRUTH | {"friction": [0.5, 0.35, 0.15, 0.3, 0.2, 0.25]}
    return simulate(two_arms, list(two_arms.model.joints), *waves(6), truth).noisy()
