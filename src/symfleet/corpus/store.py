"""Inputs by their SHA-256, in a folder that all ranks share, so that messages carry only hashes.

Workers write into their epoch's staging folder. Only the root master moves a file from there among the
objects, and by a rename, so an object is whole or absent.
"""

import hashlib
import os
import shutil
from pathlib import Path

from symfleet.corpus.files import damaged


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Store:
    def __init__(self, folder: Path, epoch: int) -> None:
        self.objects = folder / "objects"
        self._epoch = folder / "epochs" / str(epoch)
        self._staging = self._epoch / "staging"
        self._leases = self._epoch / "leases"

    def begin_epoch(self) -> None:
        """Make this epoch's folders and collect the retired ones, which fences whoever still writes there."""
        for folder in (self.objects, self._staging, self._leases):
            folder.mkdir(parents=True, exist_ok=True)
        for epoch in self._epoch.parent.iterdir():
            if epoch != self._epoch:
                shutil.rmtree(epoch, ignore_errors=True)

    def end_epoch(self) -> None:
        shutil.rmtree(self._epoch, ignore_errors=True)

    def read(self, digest: str) -> bytes:
        path = self.objects / digest
        data = path.read_bytes()
        if digest_of(data) != digest:
            raise damaged(path, "its content has been changed")
        return data

    def put(self, digest: str, data: bytes) -> None:
        self.stage(digest, data)
        self.promote(digest, digest)

    def stage(self, name: str, data: bytes) -> None:
        (self._staging / name).write_bytes(data)

    def promote(self, staged: str, digest: str) -> None:
        (self._staging / staged).replace(self.objects / digest)

    def discard(self, staged: str) -> None:
        (self._staging / staged).unlink(missing_ok=True)

    def lease(self, task: str) -> bool:
        """Take a task for this epoch. Of all the masters that ask, exactly one gets it."""
        try:
            os.close(os.open(self._leases / task, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except FileExistsError:
            return False
        return True
