"""The uncertainties of refined links cover the truth as often as they claim. MuJoCo simulates another arm each time."""

from functools import cache

import numpy as np
import pytest

from openarm_pipeline.tools.identify.arm import find_arms
from openarm_pipeline.tools.identify.fit import fit_arm
from openarm_pipeline.tools.identify.masses import body_size
from openarm_pipeline.tools.identify.motion import stretches
from openarm_pipeline.tools.identify.priors import Known, refinable
from openarm_pipeline.tools.identify.subject import payload_at
from support.logged_arm import TRUTH, simulate, small_description, subject_of, waves

pytestmark = pytest.mark.slow

PAYLOAD = 0.3


def spoil_links(model, arm, stated, width, random):
    """Masses, COMs and extents are off by `width`; a weighed mass is off by its own uncertainty."""
    for link in refinable(arm):
        body, old, known = model.body(link.name), link.inertial, stated[link.name]
        factor = np.exp(random.normal(0, np.hypot(known.mass, width * known.unstated_mass) / old.mass))
        body.mass[0] = factor * old.mass
        body.ipos[:] = random.normal(old.com, width * body_size(arm, link.body))
        body.inertia[:] = factor * np.exp(random.normal(0, 2 * width)) * np.diag(old.tensor)
        body.iquat[:], model.body_sameframe[body.id] = (1, 0, 0, 0), 0


def logged(subject, arm, loads, random):
    """Once with each list of point masses, the second being the loaded log, through the same wrong sensors."""
    scale, offset = 1 + 0.07 * (random.standard_normal(3) + random.standard_normal()), random.normal(0, 0.1, 3)
    for number, masses in enumerate(loads):
        run = simulate(subject, arm.names, *waves(3), TRUTH, masses)
        run = run.but(torque=scale * run.torque + offset, target=None).noisy(int(random.integers(1e6)))
        yield from stretches(arm, run.log().episodes[0], loaded=bool(number))


@cache
def shares(folder, payload):
    """Within 1 and 2 sigma. Every other arm also carries 30 to 150 g that its model lacks, on any link."""
    subject, random = subject_of(small_description(folder, arms=["right"])), np.random.default_rng(7)
    (arm,), model = find_arms(subject.model, list(subject.model.joints)), subject.model.engine.model
    known = Known(
        subject.link_uncertainties(), payload_at(subject.carriers([arm], ())[arm], PAYLOAD) if payload else None
    )
    masses, coms = [], []
    for width in np.repeat([0.01, 0.03, 0.1, 0.3], 10):
        for grams in (0, random.uniform(30, 150)):
            spoil_links(model, arm, known.links, width, random)
            carrier = random.choice([link.name for link in refinable(arm)])
            hidden = (carrier, grams / 1e3, random.normal(model.body(carrier).ipos, 0.04))
            weighed = ("right_hand", random.normal(PAYLOAD, 0.001), (0, 0.01, -0.14))
            motion = list(logged(subject, arm, [[hidden], [hidden, weighed]][: 1 + payload], random))
            for name, link in fit_arm(arm, motion, known, inertials=True).links.items():
                body, extra = model.body(name), hidden[1] * (name == carrier)
                mass = body.mass[0] + extra
                masses.append((link.mass - mass) / link.mass_uncertainty)
                coms += [*(link.com - (body.mass[0] * body.ipos + extra * hidden[2]) / mass) / link.com_uncertainty]
    assert len(masses) == 240
    within = [[np.mean(np.abs(z) < sigmas) for sigmas in (1, 2)] for z in (masses, coms)]
    print(f"masses and COMs within 1 and 2 sigma: {np.round(within, 3).tolist()}")
    return dict(zip(("mass", "com"), within, strict=True))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("links")


@pytest.mark.parametrize("payload", [False, True])
def test_the_uncertainties_cover_the_truth(folder, payload):
    for one, two in shares(folder, payload).values():
        assert one > 0.60
        assert 0.92 < two < 0.995


HEAVY_TAILS = pytest.mark.xfail(
    strict=True, reason="a link's uncertainty allows for a hidden mass that the log cannot rule out, and most have none"
)


@pytest.mark.parametrize(
    ("payload", "figure"),
    [pytest.param(False, "mass", marks=HEAVY_TAILS), (False, "com"), (True, "mass"), (True, "com")],
)
def test_they_are_no_wider_than_normal_errors_need(folder, payload, figure):
    assert shares(folder, payload)[figure][0] < 0.80
