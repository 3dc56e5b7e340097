"""Where the entries came from that the live channel put into an instance's queue.

AFL++ names such an entry after the run that it took the place of. The mutator writes a line for each: the
format, that name, the folder of its true source (empty for the instance itself), and the id there.
"""

import contextlib
from pathlib import Path

from symfleet.corpus.names import field, first_name

FILE_NAME = "channel_receipts"
_FORMAT = "1"


class Receipts:
    def __init__(self, fuzzer: Path) -> None:
        self._path = fuzzer / FILE_NAME
        self._position = 0
        self._true_names: dict[str, str] = {}
        self.refresh()

    def refresh(self) -> None:
        with contextlib.suppress(FileNotFoundError), self._path.open("rb") as file:
            file.seek(self._position)
            whole_lines = b"".join(file.read().rpartition(b"\n")[:2])
            self._position += len(whole_lines)
            for line in whole_lines.decode(errors="surrogateescape").splitlines():
                match line.split("\t"):
                    case [version, name, source, number] if version == _FORMAT:
                        self._true_names[name] = _true_name(name, source, number)

    def true_name(self, name: str) -> str:
        """The name that AFL++ would have given the entry, had it known."""
        first = first_name(name)
        return name.removesuffix(first) + self._true_names.get(first, first)


def _true_name(name: str, source: str, number: str) -> str:
    if source:
        return f"{name.partition(',')[0]},sync:{source},src:{number}"
    return name.replace(f",src:{field(name, 'src')}", f",src:{number}", 1)
