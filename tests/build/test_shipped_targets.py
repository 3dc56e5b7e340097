"""The ten targets. They take minutes to build, so a test that runs one is skipped until it exists."""

import itertools
import os
import re
import subprocess

import pytest

from symfleet.build.catalog import Catalog

NAMES = ["base64", "freetype", "libarchive", "md5sum", "pcre2", "png", "sqlite", "uniq", "who", "xml"]


@pytest.fixture(scope="module")
def catalog(shipped):
    return Catalog([shipped], {})


def contents(folder):
    return {file.read_bytes() for file in folder.iterdir()}


def test_the_seed_sets(catalog):
    assert catalog.names == NAMES
    seeds = {name: contents(catalog.build(name).target.seeds) for name in NAMES}
    assert sum(map(len, seeds.values())) >= 113
    assert [len(seeds[name]) for name in ("base64", "sqlite", "libarchive")] == [13, 25, 13]
    assert all(0 < len(seed) <= 4096 for seed in itertools.chain(*seeds.values()))
    for name in NAMES:
        [single] = contents(catalog.build(name, {"seeds": "single"}).target.seeds)
        assert single in seeds[name]


@pytest.mark.parametrize("name", NAMES)
def test_every_choice_makes_a_different_binary(catalog, name):
    offered = catalog.build(name).target.offered
    builds = [catalog.build(name, {option: choice}) for option in offered for choice in offered[option][1:]]
    assert len({build.digest("afl") for build in [catalog.build(name), *builds]}) == 1 + len(builds)


def test_every_planted_fault_has_a_proof_that_is_no_seed(catalog, shipped):
    planted = re.findall(r"FAULT \((\d+),", (shipped / "_shared/planted-faults.patch").read_text())
    proven = []
    for name in ("base64", "md5sum", "uniq", "who"):
        target = catalog.build(name, {"faults": "planted"}).target
        assert len(contents(target.proofs) - contents(target.seeds)) == 24
        proven += [proof.name for proof in target.proofs.iterdir()]
    assert sorted(planted) == sorted(proven)


@pytest.mark.parametrize(
    ("binary", "text"),
    [
        ("bin/sqlite.afl", "ATTACH 'new' AS n; CREATE TABLE n.t(a);"),
        ("bin/sqlite.afl", "CREATE TABLE t(a); VACUUM INTO 'new';"),
        ("bin/sqlite.afl", "ATTACH 'file:new?vfs=unix' AS n; ATTACH 'pipe' AS p;"),
        ("bin/libarchive.afl", "#mtree\n./a type=file contents=pipe\n./pipe type=file\n"),
        (
            "builds/harness=enhanced/xml.afl",
            '<!DOCTYPE a SYSTEM "pipe" [<!ENTITY e SYSTEM "pipe">]><a>&e;</a>',
        ),
        (
            "builds/harness=enhanced/xml.afl",
            '<a xmlns:x="http://www.w3.org/2001/XInclude"><x:include href="pipe" parse="text"/></a>',
        ),
    ],
)
def test_a_harness_touches_no_file(shipped, tmp_path, binary, text):
    if not (program := shipped.parent / "results" / binary).exists():
        pytest.skip(f"needs ./run.sh results/{binary}")
    # Reading a pipe that nobody writes would block.
    os.mkfifo(tmp_path / "pipe")
    subprocess.run([program], input=text.encode(), cwd=tmp_path, timeout=20, check=True)
    assert [file.name for file in tmp_path.iterdir()] == ["pipe"]
