"""Nothing outlives a campaign, even one that is killed.

Every process that a campaign starts inherits a mark in its environment. A shell waits on a pipe from the
campaign, at no cost; if the pipe closes without a word, it runs the sweep.
"""

import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Self

MARK = "SYMFLEET_CAMPAIGN"
_MEMORY_FOLDER = Path("/dev/shm")


def inherited_environment() -> dict[str, str]:
    """Without what would change a campaign behind its settings' back. The command line passes that on."""
    return {name: value for name, value in os.environ.items() if not name.startswith(("AFL_", "SYMCC_"))}


def scratch_name() -> Path:
    """A folder that does not exist yet, in memory if the machine allows."""
    parent = _MEMORY_FOLDER if os.access(_MEMORY_FOLDER, os.W_OK) else Path(tempfile.gettempdir())
    return parent / f"symfleet-{secrets.token_hex(8)}"


class Warden:
    def __init__(self, folders: Sequence[Path], locks: Sequence[int] = ()) -> None:
        """`folders` are removed at the end. `locks` stay held until nothing is left running."""
        self._token = secrets.token_hex(16)
        self._folders = folders
        self.environment = {MARK: self._token}
        self.segment_makers: set[int] = set()
        """Processes that leave System V segments behind when they are killed."""
        sweep = [sys.executable, "-P", "-m", "symfleet.campaign.sweep", self._token, *map(str, folders)]
        self._shell = subprocess.Popen(
            ["/bin/sh", "-c", 'read -r _ || exec "$@"', "symfleet-warden", *sweep],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=locks,
            start_new_session=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        from symfleet.campaign.sweep import sweep

        sweep(self._token, self._folders, self.segment_makers, grace=0)
        self._shell.communicate(b"\n")
