"""The SMT solvers, behind one signature. Each is imported when it is first asked."""

import enum
import math
from collections.abc import Callable

from symfleet.concolic.smtlib import Query


class NoModel(enum.Enum):
    UNSATISFIABLE = "unsatisfiable"
    TIMEOUT = "timeout"


Answer = dict[str, int] | NoModel


def ask_bitwuzla(query: Query, seconds: float) -> Answer:
    import bitwuzla

    options = bitwuzla.Options()
    options.set(bitwuzla.Option.PRODUCE_MODELS, True)
    options.set(bitwuzla.Option.TIME_LIMIT_PER, math.ceil(seconds * 1000))
    parser = bitwuzla.Parser(bitwuzla.TermManager(), options)
    parser.parse(query.text, True, False)
    solver = parser.bitwuzla()
    result = solver.check_sat()
    if result != bitwuzla.Result.SAT:
        return NoModel.UNSATISFIABLE if result == bitwuzla.Result.UNSAT else NoModel.TIMEOUT
    declared = {constant.symbol(): constant for constant in parser.get_declared_funs()}
    return {name: int(solver.get_value(declared[name]).value(10)) for name in query.variables}


def ask_z3(query: Query, seconds: float) -> Answer:
    import z3

    solver = z3.SolverFor("QF_BVFP" if query.has_floats else "QF_BV")
    solver.set(timeout=math.ceil(seconds * 1000))
    solver.from_string(query.text)
    result = solver.check()
    if result != z3.sat:
        return NoModel.UNSATISFIABLE if result == z3.unsat else NoModel.TIMEOUT
    model = solver.model()
    return {
        name: model[constant].as_long() for constant in model if (name := constant.name()) in query.variables
    }


SOLVERS: dict[str, Callable[[Query, float], Answer]] = {"bitwuzla": ask_bitwuzla, "z3": ask_z3}
