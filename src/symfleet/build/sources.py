"""Fetches pinned releases, and unpacks sources."""

import http.client
import shutil
import subprocess
import tempfile
import urllib.parse
import urllib.request
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec
import platformdirs

from symfleet.build.digest import file_sha256, not_source
from symfleet.build.log import Log
from symfleet.build.recipe import Download, Pin
from symfleet.errors import SymfleetError

ORIGIN_FILE = "origin.json"
_APT_HELPER = Path("/usr/lib/apt/apt-helper")
_SILENCE_SECONDS = 60


class Origin(msgspec.Struct, frozen=True, kw_only=True):
    """Which of a pin's archives a build used."""

    format: int = 1
    origin: str
    file: str
    sha256: str


class _Offer(NamedTuple):
    origin: str
    download: Download
    address: str
    transfer: Callable[[str, Path, Log], bool]


def cache_folder() -> Path:
    return platformdirs.user_cache_path("symfleet") / "sources"


def fetch(pin: Pin, mirror: str | None, folder: Path, log: Log) -> None:
    """Fill `folder` with the first archive that has its pinned checksum, and a record of its origin."""
    cache = cache_folder()
    cache.mkdir(parents=True, exist_ok=True)
    refused = []
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        arrived = Path(scratch, "archive")
        for origin, download, address, transfer in _offers(pin, mirror):
            arrived.unlink(missing_ok=True)
            if not transfer(address, arrived, log):
                continue
            if (found := file_sha256(arrived)) != download.sha256:
                refused.append(f"Refused {address}: its SHA-256 is {found}, not {download.sha256}.")
                log.note(refused[-1])
                continue
            name = _file_name(download)
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(arrived, folder / name)
            arrived.replace(cache / name)
            record = Origin(origin=origin, file=name, sha256=found)
            (folder / ORIGIN_FILE).write_bytes(msgspec.json.encode(record))
            log.note(f"took {address}")
            return
    remedy = f"Set `source_mirror` to a Debian mirror, or put that file in {cache}. The log is {log.file}"
    raise SymfleetError(" ".join([f"cannot fetch {pin.upstream.path}.", *refused, remedy]))


def read_origin(folder: Path) -> Origin:
    return msgspec.json.decode((folder / ORIGIN_FILE).read_bytes(), type=Origin)


def fetched_archive(folder: Path) -> Path:
    return folder / read_origin(folder).file


def unpack(source: Path, tree: Path, log: Log) -> None:
    """Make `tree` a copy of a folder, or the content of an archive without its one top folder."""
    if source.is_dir():
        shutil.copytree(source, tree, symlinks=True, ignore=not_source)
        return
    with tempfile.TemporaryDirectory(dir=tree.parent) as scratch:
        content = Path(scratch, "content")
        content.mkdir()
        # Both programs keep modes and times, on which build systems rely; Python's zipfile drops them.
        command = ["unzip", "-q"] if zipfile.is_zipfile(source) else ["tar", "--no-same-owner", "-xf"]
        log.run([*command, source.absolute()], content)
        entries = list(content.iterdir())
        (entries[0] if len(entries) == 1 and entries[0].is_dir() else content).rename(tree)


def _file_name(download: Download) -> str:
    return PurePosixPath(urllib.parse.urlsplit(download.path).path).name


def _offers(pin: Pin, mirror: str | None) -> Iterator[_Offer]:
    for origin, download in (("debian", pin.debian), ("upstream", pin.upstream)):
        if download and (cached := cache_folder() / _file_name(download)).exists():
            yield _Offer(origin, download, cached.absolute().as_uri(), _with_urllib)
    if pin.debian:
        for root in [mirror] if mirror else _debian_mirrors():
            address = f"{root.rstrip('/')}/{urllib.parse.quote(pin.debian.path)}"
            yield _Offer("debian", pin.debian, address, _with_urllib if mirror else _with_apt)
    yield _Offer("upstream", pin.upstream, pin.upstream.path, _with_urllib)


def _debian_mirrors() -> list[str]:
    """The machine's own Debian mirrors. Their pool holds the sources of every release."""
    if not _APT_HELPER.exists():
        return []
    listing = subprocess.run(
        ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)", "Component: main"],
        capture_output=True,
        text=True,
    )
    return [root for root in dict.fromkeys(listing.stdout.split()) if _is_debian_archive(root)]


def _is_debian_archive(root: str) -> bool:
    return PurePosixPath(root).stem == "debian"


def _with_apt(address: str, file: Path, log: Log) -> bool:
    """apt knows the machine's proxy, and its mirror lists."""
    return log.succeeds([_APT_HELPER, "download-file", address, file], file.parent)


def _with_urllib(address: str, file: Path, log: Log) -> bool:
    try:
        with urllib.request.urlopen(address, timeout=_SILENCE_SECONDS) as response:
            file.write_bytes(response.read())
    except (OSError, ValueError, http.client.HTTPException) as error:
        log.note(f"{address}: {error}")
        return False
    return True
