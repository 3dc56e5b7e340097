"""One module for each analysis that a study can name. Its `produce` gives tables and figures."""

import importlib
from collections.abc import Iterator

from symfleet.analysis.results import Results
from symfleet.analysis.style import Plot
from symfleet.analysis.table import Table


def outputs(results: Results) -> Iterator[Table | Plot]:
    """Every study also explains its settings, and shows its comparisons and what went wrong."""
    for name in dict.fromkeys(("settings", *results.notes.analyses, "comparisons", "problems")):
        produced = importlib.import_module(f"{__name__}.{name}").produce(results)
        yield from (output for output in produced if isinstance(output, Plot) or output.rows)
