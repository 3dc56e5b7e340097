import copy
import functools
import json
import operator
import subprocess
import sys

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from symfleet.errors import SymfleetError
from symfleet.value_domains.artifact import SEAL, seal_of, verify

DELETED = object()
JSON_VALUES = st.none() | st.booleans() | st.integers(-1, 2000) | st.sampled_from([DELETED, "", [], {}, 1.0])


@pytest.fixture(scope="module")
def sound(new_master):
    """Site 1 is suppressed, 2 is admitted at the threshold, 3 is saturated and 4 is seen too seldom."""
    master = new_master()
    master.see({4: [7]}, times=7)
    master.see({1: [1, 2], 2: [3], 3: range(9)}, master.tried(1, (1, 2)), master.tried(2, (3,), validated=1))
    return master.latest()


def places(value, place=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield (*place, key)
        yield from places(child, (*place, key))


def edited(content, place, value):
    content = copy.deepcopy(content)
    parent = functools.reduce(operator.getitem, place[:-1], content)
    if value is DELETED:
        del parent[place[-1]]
    else:
        parent[place[-1]] = value
    return content


def check(sound, content, reseal):
    if reseal:
        content = {name: value for name, value in content.items() if name != SEAL}
        content[SEAL] = seal_of(content)
    (file := sound.with_suffix(".edited")).write_text(json.dumps(content, indent=1))
    return verify(file)


def follows(content):
    """The documented rule, written out apart from the code that applies it."""
    limits, evidence = content["thresholds"], content["evidence"]
    failing = [
        row["domain"]
        for row in evidence["feedback"]
        if row["solver_queries"] >= limits["min_queries"]
        and row["validated"] * 10**6 < row["solver_queries"] * limits["min_validated_ppm"]
        and row["solver_time_us"] >= limits["min_solver_us"]
    ]
    domains = [
        {name: profile[name] for name in ("site", "bits", "values")}
        for profile in evidence["profiles"]
        if not profile["saturated"]
        and sum(profile["counts"]) >= limits["min_observations"]
        and (evidence["first_site_cut"] is None or profile["site"] < evidence["first_site_cut"])
    ]
    return (
        content["suppressed"] == [domain for domain in domains if domain in failing]
        and content["admitted"] == [domain for domain in domains if domain not in failing]
        and content["runtime_domain_count"] == len(content["admitted"])
    )


def test_the_layout_of_the_file_is_not_sealed(sound):
    assert check(sound, json.loads(sound.read_text()), reseal=False) == verify(sound)
    (saved := sound.with_suffix(".saved")).write_text(sound.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert verify(saved) == verify(sound)


@given(st.data())
def test_any_edit_without_resealing_is_rejected(sound, data):
    content = json.loads(sound.read_text())
    changed = edited(content, data.draw(st.sampled_from(list(places(content)))), data.draw(JSON_VALUES))
    assume(json.dumps(changed) != json.dumps(content))
    with pytest.raises(SymfleetError, match="seal"):
        check(sound, changed, reseal=False)


@given(st.data())
def test_any_changed_byte_is_rejected(sound, data):
    text = bytearray(sound.read_bytes().strip())
    text[data.draw(st.integers(0, len(text) - 1))] ^= data.draw(st.integers(1, 255))
    (file := sound.with_suffix(".edited")).write_bytes(text)
    with pytest.raises(SymfleetError, match="does not verify"):
        verify(file)


@settings(max_examples=25)
@given(value=JSON_VALUES)
@example(value=DELETED)
def test_a_resealed_edit_passes_only_if_the_decisions_still_follow(sound, value):
    content = json.loads(sound.read_text())
    for place in places(content):
        changed = edited(content, place, value)
        try:
            artifact = check(sound, changed, reseal=True)
        except SymfleetError:
            continue
        assert all(row.is_conserved for row in artifact.evidence.feedback)
        assert follows(changed), place


@pytest.mark.parametrize(
    ("place", "value", "complaint"),
    [
        (("thresholds", "min_queries"), 9, r"\[1, 2\] of site 1 should not be suppressed"),
        (("thresholds", "min_validated_ppm"), 125_001, r"\[3\] of site 2 should be suppressed"),
        (("thresholds", "min_observations"), 7, r"\[7\] of site 4 should be admitted"),
        (("thresholds", "window"), 1, "more records than its window"),
        (("evidence", "feedback", 0, "attempts"), 9, "conservation"),
        (("runtime_domain_count",), 2, "runtime_domain_count is 2, not 1"),
        (("format",), 2, "format 2"),
    ],
)
def test_the_reason_is_named(sound, place, value, complaint):
    with pytest.raises(SymfleetError, match=complaint):
        check(sound, edited(json.loads(sound.read_text()), place, value), reseal=True)


def test_a_repeated_key_cannot_hide_behind_the_seal(sound, tmp_path):
    (tmp_path / "twice").write_text('{"admitted": [],' + sound.read_text()[1:])
    with pytest.raises(SymfleetError, match="same key twice"):
        verify(tmp_path / "twice")


def test_the_command_checks_every_file_and_fails_if_one_does(sound, tmp_path):
    def run(*paths):
        return subprocess.run(
            [sys.executable, "-m", "symfleet", "verify", *paths], capture_output=True, text=True
        )

    assert run(sound.parents[1]).returncode == 0
    ended = run(tmp_path / "absent.json", sound)
    assert ended.returncode == 1
    assert "1 domains admitted and 1 suppressed, from 2 records" in ended.stdout
    assert ended.stderr.startswith("symfleet: cannot read")
