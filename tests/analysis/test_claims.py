import pytest

from symfleet.analysis.cells import cells
from symfleet.analysis.claims import claim_tables
from symfleet.analysis.stored import read_stored

# Gains in edges over 100, by round. Ten edges are one point.
GAINS = {"up": [19, 21] * 5, "down": [-19, -21] * 5, "noisy": [30, -30] * 5, "early": [19, 21] * 2}


@pytest.fixture
def judge(store, trial):
    def verdict(*checks, gains=GAINS):
        rows = [
            trial(arm, r + 1, 100 + gain * (arm == "hybrid"), target=target)
            for target in gains
            for r, gain in enumerate(gains[target])
            for arm in ("afl", "hybrid")
        ]
        checks = [{"study": "s", "np": 2, "baseline": {"arm": "afl"}} | check for check in checks]
        stored = read_stored(store(rows, claims={"c": {"statement": "", "checks": checks}}))
        return next(claim_tables(stored.manifest, cells(stored))).rows[0]["verdict"]

    return verdict


@pytest.mark.parametrize(
    ("targets", "quantifier", "verdict"),
    [
        ("up", "every", "supported"),
        ("down", "every", "contradicted"),
        ("noisy", "every", "inconclusive"),
        ("early", "every", "inconclusive"),
        ("up noisy", "every", "inconclusive"),
        ("up absent", "every", "not run"),
        ("down absent", "every", "contradicted"),
        ("up down absent", "some", "supported"),
        ("down noisy", "some", "inconclusive"),
        ("down absent", "some", "not run"),
        ("down", "some", "contradicted"),
    ],
)
def test_the_rule(judge, targets, quantifier, verdict):
    assert judge({"targets": targets.split(), "quantifier": quantifier, "above": 1}) == verdict


def test_a_claim_needs_all_of_its_checks_each_in_its_own_unit(judge):
    over = {"targets": ["up"], "unit": "points", "above": 1.5}
    assert judge(over, {"targets": ["up"], "below": 1.5}) == "supported"
    assert judge(over, {"targets": ["up"], "unit": "points", "below": 1.5}) == "contradicted"


def test_more_comparisons_widen_the_intervals(judge):
    gains, close = GAINS | {"close": [-2, 16] * 5}, {"targets": ["close"], "unit": "points", "above": 0}
    assert judge(close, gains=gains) == "supported"
    assert judge(close, {"targets": ["up"], "above": 1}, gains=gains) == "inconclusive"
