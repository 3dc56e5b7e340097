"""Random expressions, compiled for real. The processor is the reference for the evaluator and the solvers."""

import contextlib
import random
import subprocess
import time
from collections import Counter

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symfleet.concolic.branch_map import BranchMap
from symfleet.concolic.evaluator import evaluate
from symfleet.concolic.ladder import Ladder, usual_rungs
from symfleet.concolic.operators import Op
from symfleet.concolic.rungs.rung import Job
from symfleet.concolic.settings import EngineSettings
from symfleet.concolic.smtlib import translate
from symfleet.concolic.solvers import SOLVERS, NoModel
from symfleet.concolic.tracer import Tracer
from symfleet.concolic.workspace import Status, new_workspace
from symfleet.program import Program

SIZE, FUNCTIONS, BRANCHES = 8, 40, 6
TYPES = [
    f"{sign} {kind}"
    for sign in ("signed", "unsigned")
    for kind in ("char", "short", "int", "long", "__int128")
]
SHAPES = [
    *(f"A {op} B" for op in ("+", "-", "*", "&", "|", "^", "<", "<=", "==", "!=", ">")),
    *(f"A {op} K" for op in ("+", "*", "&", "|", "<", "==", ">=")),
    *(f"(long)A {op} (long)((B & 0x7fff) | 2)" for op in "/%"),
    *(f"(unsigned)A {op} (unsigned)(K | 1)" for op in "/%"),
    *(f"A {op} ({amount} & 7)" for op in ("<<", ">>") for amount in "BK"),
    *(f"__builtin_elementwise_{op}((int)A, (int)B)" for op in ("min", "max", "add_sat", "sub_sat")),
    *(f"__builtin_{op}((unsigned)A | 256)" for op in ("popcount", "clz", "ctz", "bswap32", "bitreverse32")),
    "(unsigned)A << 8 | (unsigned char)B",
    "__builtin_rotateleft16(A, B)",
    "__builtin_mul_overflow((long)A, (long)B, &(long){0})",
    "__builtin_sub_overflow((short)A, (short)B, &(short){0})",
    "pick(A < B, A, K)",
    "table[(unsigned char)A]",
    "(long)((float)(short)A * 1.5f - (double)(unsigned char)B / 3)",
]


def expression(rng, depth):
    if depth == 0:
        kind = rng.choice(TYPES[:3] + TYPES[5:8])
        return f"load({kind}, {rng.randrange(SIZE - 3)})"
    operands = {letter: expression(rng, rng.randrange(depth)) for letter in "AB"}
    operands["K"] = str(rng.choice([1, 2, 3, 10, 48, 127, 255, 256, 0xFFFF, rng.getrandbits(31)]))
    return (
        f"(({rng.choice(TYPES)})({''.join(operands.get(letter, letter) for letter in rng.choice(SHAPES))}))"
    )


def source():
    """`values` prints an expression, and branches on it so that it is traced. `paths` prints branches."""
    rng = random.Random(7)
    cases = []
    for number in range(FUNCTIONS):
        tests = " ".join(f"branch({expression(rng, 2)} < {expression(rng, 1)});" for _ in range(BRANCHES))
        cases.append(
            f"case {number}: if (*mode == 'v') show({expression(rng, 3)}); else {{ {tests} }} break;"
        )
    return f"""
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        static char in[{SIZE}];
        static const int table[256] = {{{",".join(str(rng.getrandbits(3) * 1001) for _ in range(256))}}};
        #define load(type, at) ({{ type value; memcpy(&value, in + at, sizeof value); value; }})
        #define APART __attribute__((noinline, optnone))
        static long pick(long test, long a, long b) {{ return (a & -test) | (b & ~-test); }}
        APART void show(unsigned long value) {{ printf("%lu", value); if (value == 0x5eed) puts(""); }}
        APART void branch(int test) {{ if (test) putchar('1'); else putchar('0'); }}
        int main(int argc, char **argv) {{
          const char *mode = argv[1];
          fread(in, 1, sizeof in, stdin);
          switch (atoi(getenv("FUNCTION"))) {{ {" ".join(cases)} }}
        }}"""


@pytest.fixture(scope="module", params=["-O0", "-O2"])
def programs(request, compiled, tmp_path_factory):
    file = tmp_path_factory.getbasetemp() / "random.c"
    file.write_text(source())
    return compiled(file, request.param, "-fwrapv"), compiled(file, "-O0", "-fwrapv", native=True)


def native_output(programs, mode, function, data):
    run = subprocess.run(
        [programs[1], mode], input=data, env={"FUNCTION": str(function)}, capture_output=True
    )
    return run.stdout.decode().strip()


def climb(programs, mode, function, data, scratch, rungs):
    program = Program(programs[0], (mode,), {"FUNCTION": str(function)})
    with contextlib.closing(Tracer(program, scratch)) as tracer:
        tracer.run(data, 10)
        assert not tracer.trace.counts["stale_labels"]
        path, trace = new_workspace(function), tracer.trace.record
        job = Job(path, trace, data, BranchMap(), 1, "diverse", time.monotonic(), float("inf"), 0, Counter())
        return job, [each.applied_to(data) for each in Ladder(EngineSettings(), rungs).climb(job).proposals]


def values_under(path, data):
    """Every term evaluated afresh, with no slicing."""
    values = [np.uint64(0)]
    for term in path["terms"][1 : path["term_count"]]:
        if term["op"] >= Op.ZEXT:
            values.append(np.uint64(evaluate(path, term, *(values[term[name]] for name in "abc"))))
        elif term["op"] == Op.INPUT:
            values.append(np.uint64(data.ljust(SIZE, b"\0")[term["argument"]]))
        else:
            values.append(np.uint64(len(data)) if term["op"] == Op.LENGTH else term["traced"])
    return values


functions = st.integers(0, FUNCTIONS - 1)
inputs = st.binary(min_size=SIZE, max_size=SIZE)
quick = settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])


@quick
@given(function=functions, traced=inputs, other=inputs)
def test_evaluator_solvers_and_processor_agree(programs, tmp_path, function, traced, other):
    path = climb(programs, "values", function, traced, tmp_path, [])[0].path
    terms, count = path["terms"], int(path["event_count"])
    values = values_under(path, other)
    last = terms[path["events"][count - 1]["term"]]
    same_path = all(
        values[index] == terms[index]["traced"]
        for index in np.flatnonzero(terms["held"][: len(values)] < count - 1)
    )
    if not same_path or terms[last["b"]]["traced"] != 0x5EED:
        return
    expected, shown = int(native_output(programs, "values", function, other)), int(last["a"])
    assert values[shown] == expected
    fixed = {index: int(values[index]) for index in range(1, len(values)) if terms[index]["op"] == Op.INPUT}
    for ask in SOLVERS.values():
        for value, satisfiable in ((expected, True), (expected ^ 1, False)):
            answer = ask(translate(path, np.arange(1, len(values)), 0, fixed | {shown: value}), 20)
            assert isinstance(answer, dict) if satisfiable else answer is NoModel.UNSATISFIABLE


@quick
@given(function=functions, data=inputs)
def test_exact_models_satisfy_the_path_and_refutations_are_right(programs, tmp_path, function, data):
    job, candidates = climb(programs, "paths", function, data, tmp_path, usual_rungs(EngineSettings())[:-1])
    path = job.path
    terms = path["terms"][: path["term_count"]]
    before = native_output(programs, "paths", function, data)
    for candidate in candidates:
        values, event = values_under(path, candidate.data), path["events"][candidate.position]
        assert values[event["term"]] == candidate.want
        assert all(
            values[index] == terms[index]["traced"]
            for index in np.flatnonzero(terms["held"] < candidate.position)
        )
        if event["site"] == path["events"][path["event_count"] - 1]["site"] and len(candidate.data) >= SIZE:
            assert event["kind"] or native_output(programs, "paths", function, candidate.data) != before
    for goal in job.goals[job.goals["status"] == Status.IMPOSSIBLE]:
        query = translate(
            path, np.arange(1, len(terms)), goal["position"], {int(goal["term"]): int(goal["want"])}
        )
        assert isinstance(SOLVERS["bitwuzla"](query, 0.2), NoModel)
