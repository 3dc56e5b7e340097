"""A researcher's own file, named in the `plugins` setting. It lists its classes under one of KINDS."""

import functools
import runpy
from collections.abc import Iterable
from typing import Any

from symfleet.errors import SymfleetError

KINDS = ("RUNGS", "SOURCES", "SCHEDULERS")


@functools.cache
def _load(file: str) -> dict[str, Any]:
    try:
        names = runpy.run_path(file)
    except Exception as error:
        raise SymfleetError(f"the plugin {file} does not load: {error!r}") from error
    if names.keys().isdisjoint(KINDS):
        raise SymfleetError(f"the plugin {file} adds nothing. List its classes in {', '.join(KINDS)}")
    return names


def plugged_in(kind: str, files: Iterable[str]) -> list[Any]:
    """A new instance of each class of that kind."""
    return [make() for file in files for make in _load(file).get(kind, ())]
