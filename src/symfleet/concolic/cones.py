"""The cone of a term is all that it is computed from."""

from symfleet.concolic.jit import Record, kernel


@kernel
def gather_cone(path: Record, root: int, cone: Record, count: int, limit: int, whole: bool) -> int:
    """Appends to `cone` the terms not yet seen on this visit, operands first. Returns the new count.

    Unless `whole`, it does not look inside a term that the prefix fixes. Past `limit` it returns -1, and
    leaves the terms unseen.
    """
    start, depth = count, 1
    path.stack[0] = root
    while depth:
        index = path.stack[depth - 1]
        term = path.terms[index]
        waiting = depth
        if term.visit != path.visit and (whole or term.span or index == root):
            for operand in (term.a, term.b, term.c):
                if operand and path.terms[operand].visit != path.visit:
                    path.stack[depth] = operand
                    depth += 1
        path.work += 1
        if count >= limit or depth > 3 * limit:
            for place in range(start, count):
                path.terms[cone[place]].visit = 0
            return -1
        if depth == waiting:
            depth -= 1
            if term.visit != path.visit:
                term.visit = path.visit
                cone[count] = index
                count += 1
    return count
