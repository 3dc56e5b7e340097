import contextlib
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symfleet.concolic.tracer import Tracer
from symfleet.directed.compass import Approach, Witness
from symfleet.directed.distance import INDIRECT_CALL_COST, make_compass
from symfleet.errors import SymfleetError
from symfleet.program import Program

SOURCE = Path(__file__).with_name("doors.cpp")
SECOND_DOOR = next(n for n, line in enumerate(SOURCE.read_text().splitlines(), 1) if "second door" in line)
WORDS = ("z", "v", "va", "vau", "vaul", "a", "t", "1", "n", "h")


def build(folder, *flags):
    compiler = Path(sys.executable).with_name("symfleet-c++")
    subprocess.run([compiler, *flags, SOURCE, "-o", folder / "doors"], check=True)
    return folder / "doors"


@pytest.fixture(scope="module", params=["-O0", "-O2"])
def doors(request, tmp_path_factory):
    return build(tmp_path_factory.mktemp("doors"), request.param, "-g")


@pytest.fixture(scope="module")
def hits_of(doors):
    def run(word):
        tracer.run(word.encode(), 5, focus=None)
        return tracer.trace.hits

    with contextlib.closing(Tracer(Program(doors), doors.parent)) as tracer:
        yield run


def test_each_door_brings_the_target_one_branch_nearer(doors, hits_of):
    compass = make_compass(doors, ["vault"])
    approaches = [compass.measure(hits_of(word)) for word in WORDS[:5]]
    assert [approach.distance for approach in approaches] == pytest.approx([4, 3, 2, 1, 0])
    assert [approach.reached for approach in approaches] == [(False,)] * 4 + [(True,)]


@pytest.mark.parametrize(
    ("target", "words"),
    [
        (f"doors.cpp:{SECOND_DOOR}", ["vau", "vaul"]),
        (f"{SOURCE}:{SECOND_DOOR}:3", ["vau", "vaul"]),
        ("corridor", ["v", "va", "vau", "vaul"]),
        ("alcove", ["a"]),
        ("Attic::enter", ["t"]),
        ("house::Attic<char>::enter", ["t"]),
        ("cellar", ["1", "n"]),
        ("house::cellar(int)", ["1"]),
        ("_ZN5house6cellarEi", ["1"]),
        ("hatch", ["h"]),
    ],
)
def test_a_target_is_reached_by_just_the_inputs_that_run_it(doors, hits_of, target, words):
    compass = make_compass(doors, [target])
    assert [word for word in WORDS if compass.measure(hits_of(word)).reached[0]] == words


def test_a_call_through_a_pointer_is_a_long_way(doors, hits_of):
    assert make_compass(doors, ["hatch"]).measure(hits_of("z")).distance > INDIRECT_CALL_COST


@pytest.mark.parametrize(
    ("target", "advice"),
    [
        ("Valt", "Did you mean vault"),
        ("puts", "It calls one, in a library"),
        ("doors.cpp", "write doors.cpp:LINE"),
        ("door.cpp:8", "Did you mean doors.cpp"),
        ("doors.cpp:1", "The nearest line with code is doors.cpp:8"),
        (" ", "a target is empty"),
    ],
)
def test_a_wrong_target_gets_advice(doors, target, advice):
    with pytest.raises(SymfleetError, match=advice):
        make_compass(doors, [target])


def test_a_binary_that_cannot_be_directed_says_why(tmp_path):
    bare = build(tmp_path, "-O1")
    assert make_compass(bare, ["vault"]).targets == ("vault",)
    for binary, cause in (
        (bare, "Compile it with -g"),
        (Path(sys.executable), "no .symfleet"),
        (SOURCE, "script"),
    ):
        with pytest.raises(SymfleetError, match=cause):
            make_compass(binary, ["doors.cpp:8"])


@given(own=st.integers(0, 255), other_way=st.integers(0, 255), stranger=st.integers(1, 255))
def test_a_hit_is_told_from_a_collision(own, other_way, stranger):
    counts = np.array([max(own, stranger), own + other_way, other_way]).astype(np.uint8)
    assert Witness(0, inflow=(1,), other_ways=(2,)).was_hit(counts.data) == bool(own)


@given(st.lists(st.integers(1, 200), min_size=1, max_size=5))
def test_coming_nearer_to_any_target_lowers_the_distance(distances):
    def joint(first):
        return Approach((first, *distances[1:]), ()).distance

    assert joint(distances[0] - 1) < joint(distances[0]) < joint(math.inf)
