"""Flips several branches that the path has already passed, at once: the union of their models."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from symfleet.concolic.proposals import Proposal
from symfleet.concolic.rungs.rung import Job

FIELD_WINDOW, FIELD_GROUP = 64, 4
BLIND_GROUP = 8
Group = list[Proposal]


def _runs(models: Sequence[Proposal], goes_on: Callable[[Group, Proposal], bool]) -> Iterator[Group]:
    group: Group = []
    for model in models:
        if group and not goes_on(group, model):
            yield group
            group = []
        group.append(model)
    yield group


def _next_byte(group: Group, model: Proposal) -> bool:
    last = group[-1]
    return len(last.changes) == len(model.changes) == 1 and model.changes[0][0] == last.changes[0][0] + 1


def _nearby_field(group: Group, model: Proposal) -> bool:
    return len(group) < FIELD_GROUP and abs(model.changes[0][0] - group[0].changes[0][0]) < FIELD_WINDOW


class JointSource:
    name = "joint"

    def __init__(self, mode: Literal[1, 2, "blind"]) -> None:
        self._mode = mode

    def propose(self, job: Job, solved: Sequence[Proposal]) -> Iterator[Proposal]:
        # One model for each branch, so of a switch one case.
        models = sorted(
            {model.position: model for model in solved if model.exact}.values(), key=lambda m: m.position
        )
        if self._mode == "blind":
            groups = list(_runs(models, lambda group, _: len(group) < BLIND_GROUP))
        else:
            # Only comparisons that the model makes equal: negating matches would destroy a magic value.
            matching = job.matching_positions()
            groups = list(_runs([model for model in models if model.position in matching], _next_byte))
            groups += [group[: len(group) // 2] for group in groups]
            groups += _runs(models, _nearby_field) if self._mode == 2 else ()
        for group in groups:
            if len(group) > 1:
                changes = itertools.chain.from_iterable(model.changes for model in reversed(group))
                yield Proposal(self.name, list(dict(changes).items()))
