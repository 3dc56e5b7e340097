"""From a target as the user writes it, a function or `file:line`, to its blocks."""

import difflib
import functools
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath

from symfleet.directed.graph import Graph
from symfleet.directed.symbols import answers_to, inlined_lines, qualified_name
from symfleet.errors import SymfleetError

_FILE_AND_LINE = re.compile(r"(.+?):(\d+)(?::\d+)?")
"""With a column too, as compilers and sanitizers print it."""


class Places:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def blocks_of(self, target: str) -> set[int]:
        if not (target := target.strip()):
            raise SymfleetError("a target is empty. Name a function, or a line as `file:line`.")
        if match := _FILE_AND_LINE.fullmatch(target):
            return self._line(match[1], int(match[2]))
        return self._function(target)

    @functools.cached_property
    def _lines(self) -> dict[str, dict[int, list[int]]]:
        """The blocks by file and line. A file that was compiled without -g has no lines."""
        files: defaultdict[str, dict[int, list[int]]] = defaultdict(dict)
        for function in self._graph.functions:
            own = files[os.path.normpath(function.file)]
            for number, block in enumerate(function.blocks, function.entry):
                for place in block.lines:
                    if isinstance(place, int):
                        own.setdefault(place, []).append(number)
                    else:
                        file, _, line = place.rpartition(":")
                        files[os.path.normpath(file)].setdefault(int(line), []).append(number)
        return dict(files)

    def _function(self, name: str) -> set[int]:
        graph = self._graph
        blocks = {
            function.entry
            for function in graph.functions
            if function.name == name or answers_to(graph.signatures[function.name], name)
        }
        for file, span in inlined_lines(graph.binary, name).items():
            for lines in (self._lines[match] for match in self._files(file)):
                blocks.update(block for line in span for block in lines.get(line, ()))
        if not blocks:
            raise SymfleetError(f"{graph.binary} has no function {name!r}. {self._advice_on(name)}")
        return blocks

    def _advice_on(self, name: str) -> str:
        graph = self._graph
        if any(answers_to(signature, name) for signature in graph.signatures.values()):
            return "It calls one, in a library. Link that statically, built by symfleet-cc, or name a caller."
        if self._files(name):
            return f"For a line of that file, write {name}:LINE."
        signatures = [graph.signatures[function.name] for function in graph.functions]
        overloads = [each for each in signatures if answers_to(each, qualified_name(name))]
        names = {qualified_name(each) for each in signatures}
        scopes = name.count("::") + 1
        suggestion = _nearest(name, overloads or ("::".join(each.split("::")[-scopes:]) for each in names))
        if any(self._lines.values()):
            return f"{suggestion}If it was inlined or dropped, name one of its lines as `file:line`."
        return f"{suggestion}If it was inlined, build the program with -g."

    def _line(self, file: str, line: int) -> set[int]:
        binary, matches = self._graph.binary, self._files(file)
        if not matches:
            suggestion = _nearest(PurePath(file).name, (PurePath(known).name for known in self._lines))
            remedy = "" if any(self._lines.values()) else "Lines need a program that was built with -g."
            raise SymfleetError(f"{binary} has no code from a file {file!r}. {suggestion}{remedy}".rstrip())
        if len(matches) > 1:
            raise SymfleetError(f"{file!r} could be {' or '.join(matches)}. Give more of its path.")
        lines = self._lines[matches[0]]
        if not lines:
            raise SymfleetError(
                f"{binary} has no line numbers for {matches[0]}. Compile it with -g or -gline-tables-only."
            )
        if line not in lines:
            nearest = min(lines, key=lambda known: (abs(known - line), -known))
            raise SymfleetError(
                f"{binary} has no code for {file}:{line}. The nearest line with code is {file}:{nearest}."
            )
        return set(lines[line])

    def _files(self, path: str) -> list[str]:
        """The compiler and the user may each know more of a path. The longest agreement at the end wins."""
        wanted, by_agreement = _parts_from_end(path), defaultdict(list)
        for file in sorted(self._lines):
            parts = _parts_from_end(file)
            common = min(len(parts), len(wanted))
            if common and parts[:common] == wanted[:common]:
                by_agreement[common, parts == wanted].append(file)
        return by_agreement[max(by_agreement)] if by_agreement else []


def _parts_from_end(path: str) -> list[str]:
    return [part for part in reversed(PurePath(os.path.normpath(path)).parts) if part != ".."]


def _nearest(word: str, known: Iterable[str]) -> str:
    by_lower_case = {each.lower(): each for each in sorted(known)}
    close = difflib.get_close_matches(word.lower(), by_lower_case)
    return f"Did you mean {' or '.join(by_lower_case[each] for each in close)}? " if close else ""
