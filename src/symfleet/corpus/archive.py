"""The store, the journal and the AFL-style folders, kept in step whenever the campaign is killed.

A find goes into the store, then into the journal, then into its folder as a hard link. The journal is the
commit point: what it holds and the folder lacks is linked again on a resume, so ids have no gaps.
"""

from collections.abc import Callable
from pathlib import Path

import msgspec

from symfleet.corpus.files import flush_to_disk
from symfleet.corpus.journal import Journal
from symfleet.corpus.names import KINDS, entry_names
from symfleet.corpus.records import Explored, Imported, Kept, Record, Surveyed
from symfleet.corpus.store import Store, digest_of

HINTS_FOLDER = "hints"


class Archive:
    def __init__(
        self,
        store: Store,
        journal: Path,
        peer: Path,
        announce: Callable[[int, bytes, list[int]], None] | None = None,
    ) -> None:
        """`announce` gets the id, the content and the solved offsets of each new entry of the queue."""
        self._announce = announce
        self._store = store
        self._peer = peer
        self._journal = Journal(journal)
        for kind in KINDS:
            (peer / kind).mkdir(parents=True, exist_ok=True)

    def recover(self) -> list[Record]:
        """Redo what the last epoch left half done, and return the records that still hold."""
        records = self._journal.recover()
        stored = {record.digest for record in records if isinstance(record, Imported | Kept)}
        lost = {digest for digest in stored if not self._is_whole(digest)}
        published = {kind: set(entry_names(self._peer / kind)) for kind in KINDS}
        for record in records:
            if isinstance(record, Kept) and record.name not in published[record.kind]:
                if record.digest in lost:
                    # AFL++ stops at a gap in the ids, but skips an empty file.
                    (self._peer / record.kind / record.name).touch()
                else:
                    self._publish(record)
        return _without(lost, records) if lost else records

    def note(self, record: Imported | Surveyed | Explored) -> None:
        self._journal.append(record)

    def keep(self, staged: str, record: Kept) -> None:
        self._store.promote(staged, record.digest)
        self._journal.append(record)
        self._journal.flush()
        self._publish(record)
        if self._announce and record.kind == "queue":
            number = int(record.name.partition(",")[0].removeprefix("id:"))
            self._announce(number, (self._store.objects / record.digest).read_bytes(), record.offsets)

    def discard(self, staged: str) -> None:
        self._store.discard(staged)

    def flush(self) -> None:
        self._journal.flush()

    def close(self) -> None:
        self._journal.close()
        for folder in (self._store.objects, *(self._peer / kind for kind in KINDS)):
            flush_to_disk(folder)

    def _publish(self, record: Kept) -> None:
        if record.hints is not None:
            # Not in the queue, where AFL++ would take it for an input.
            folder = self._peer / HINTS_FOLDER / record.kind
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{record.name}.hints").write_text(record.hints)
        (self._peer / record.kind / record.name).hardlink_to(self._store.objects / record.digest)

    def _is_whole(self, digest: str) -> bool:
        try:
            return digest_of((self._store.objects / digest).read_bytes()) == digest
        except FileNotFoundError:
            return False


def _without(lost: set[str], records: list[Record]) -> list[Record]:
    """Forget inputs that a power cut or an edit destroyed, and all exploring, so that they are found again.

    A lost find leaves a record without content, which only holds its id.
    """
    return [
        msgspec.structs.replace(record, digest="", features=[]) if record.digest in lost else record
        for record in records
        if isinstance(record, Kept) or not (isinstance(record, Explored) or record.digest in lost)
    ]
