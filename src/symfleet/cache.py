"""The per-user cache of compiled parts. Each entry is named by a digest of what it was made from."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import platformdirs


def cache_entry(kind: str, sources: Iterable[Path], *more: str) -> Path:
    digest = hashlib.sha256("\0".join(more).encode())
    for source in sorted(sources):
        digest.update(source.name.encode() + b"\0" + source.read_bytes())
    return platformdirs.user_cache_path("symfleet") / f"{kind}-{digest.hexdigest()[:16]}"
