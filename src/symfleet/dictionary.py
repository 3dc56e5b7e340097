"""AFL's dictionaries: a file of `name="value"` lines, or a folder with a token in each file."""

import codecs
import re
from pathlib import Path

from symfleet.errors import SymfleetError

MAX_TOKEN_BYTES = 128
"""AFL++'s own limit."""
MAX_FILE_BYTES = 16 << 20
_ENTRY = re.compile(rb'\w*(?:@(\d+))?[\s=]*"((?:\\x[0-9a-fA-F]{2}|\\[\\"]|[^\\])+)"')
_ESCAPE = re.compile(rb'\\x(..)|\\([\\"])')


def read_dictionary(path: Path) -> list[bytes]:
    """Its tokens, each once. As in AFL++, an entry `name@level` above level 0 is left out."""
    try:
        if path.is_dir():
            tokens = [_head(file, MAX_TOKEN_BYTES + 1) for file in sorted(path.iterdir()) if file.is_file()]
        else:
            tokens = _parse(path)
    except OSError as error:
        raise SymfleetError(f"cannot read the dictionary {path}: {error.strerror}") from error
    return [token for token in dict.fromkeys(tokens) if 0 < len(token) <= MAX_TOKEN_BYTES]


def _head(file: Path, size: int) -> bytes:
    with file.open("rb") as stream:
        return stream.read(size)


def _parse(path: Path) -> list[bytes]:
    if len(text := _head(path, MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
        raise SymfleetError(f"the dictionary {path} is over {MAX_FILE_BYTES >> 20} MiB. Give a shorter one.")
    tokens = []
    for number, line in enumerate(text.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        line = line.strip()
        if not line or line.startswith(b"#"):
            continue
        if not (entry := _ENTRY.fullmatch(line)):
            raise SymfleetError(
                f'{path}, line {number}: write name="value" in UTF-8, with \\\\, \\" and \\xNN as escapes'
            )
        if not int(entry[1] or 0):
            tokens.append(_ESCAPE.sub(lambda escape: escape[2] or bytes([int(escape[1], 16)]), entry[2]))
    return tokens
