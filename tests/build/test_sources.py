import hashlib
import shutil

import pytest

from symfleet.build.recipe import Download, Pin
from symfleet.build.sources import cache_folder, fetch, fetched_archive, read_origin, unpack
from symfleet.errors import SymfleetError

CONTENT = {"debian": b"repacked", "upstream": b"original"}


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    files = {"debian": tmp_path / "mirror/pool/toy_1+dfsg.orig.tar", "upstream": tmp_path / "site/toy-1.tar"}
    for origin, file in files.items():
        file.parent.mkdir(parents=True)
        file.write_bytes(CONTENT[origin])
    return files


@pytest.fixture
def fetch_origin(files, tmp_path, log):
    sums = {origin: hashlib.sha256(data).hexdigest() for origin, data in CONTENT.items()}
    debian = Download("pool/toy_1+dfsg.orig.tar", sums["debian"])
    pin = Pin(Download(files["upstream"].as_uri(), sums["upstream"]), debian)

    def fetch_origin():
        fetch(pin, (tmp_path / "mirror").as_uri(), tmp_path / "out", log)
        origin = read_origin(tmp_path / "out").origin
        assert fetched_archive(tmp_path / "out").read_bytes() == CONTENT[origin]
        return origin

    return fetch_origin


def test_the_mirror_comes_first_and_then_the_cache_serves(files, fetch_origin):
    assert fetch_origin() == "debian"
    for file in files.values():
        file.unlink()
    assert fetch_origin() == "debian"


def test_upstream_serves_when_the_mirror_lacks_the_file(files, fetch_origin):
    files["debian"].unlink()
    assert fetch_origin() == "upstream"


def test_a_damaged_cache_is_passed_over(files, fetch_origin):
    cache_folder().mkdir(parents=True)
    (cache_folder() / files["debian"].name).write_bytes(b"half")
    assert fetch_origin() == "debian"


def test_a_wrong_checksum_is_refused_and_nothing_is_kept(files, fetch_origin, tmp_path):
    files["debian"].write_bytes(CONTENT["upstream"])
    files["upstream"].write_bytes(b"tampered")
    with pytest.raises(SymfleetError, match=f"Refused .*{hashlib.sha256(b'tampered').hexdigest()}"):
        fetch_origin()
    assert not (tmp_path / "out").exists()
    assert not any(cache_folder().iterdir())


@pytest.mark.parametrize("kind", ["zip", "gztar", "xztar"])
@pytest.mark.parametrize("top", [".", "toy-1"])
def test_an_archive_unpacks_without_its_top_folder_and_keeps_modes(tmp_path, log, kind, top):
    (content := tmp_path / "content" / top).mkdir(parents=True)
    (content / "configure").touch(mode=0o755)
    archive = shutil.make_archive(tmp_path / "toy", kind, tmp_path / "content")
    unpack(tmp_path / archive, tmp_path / "tree", log)
    assert (tmp_path / "tree/configure").stat().st_mode & 0o100
