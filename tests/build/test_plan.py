import pickle
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symfleet.build import variants
from symfleet.build.catalog import Catalog
from symfleet.build.digest import content_digest
from symfleet.build.variants import VARIANTS
from symfleet.errors import SymfleetError

UTILITIES = ("base64", "md5sum", "uniq", "who")


@pytest.fixture
def targets(shipped, tmp_path):
    return shutil.copytree(shipped, tmp_path / "targets")


def plan(root):
    """Each binary's digest, and the set of all trees."""
    catalog = Catalog([root], {})
    pairs = [(catalog.build(name), variant) for name in catalog.names for variant in VARIANTS]
    binaries = {build.binary(variant).name: build.digest(variant) for build, variant in pairs}
    return binaries, {tree.folder for build, variant in pairs for tree in build.compiled(variant)}


def changes(root, file, old, new):
    """The binaries that an edit changes, and the variants whose trees it changes."""
    binaries, trees = plan(root)
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))
    variants.engine_digests.cache_clear()
    new_binaries, new_trees = plan(root)
    return (
        {name for name in binaries if binaries[name] != new_binaries[name]},
        {folder.name.split("-")[0] for folder in new_trees - trees},
    )


def test_the_plan_is_the_same_in_another_checkout(shipped, targets):
    assert plan(targets) == plan(shipped)


def test_a_harness_edit_changes_only_that_target_and_no_tree(targets):
    changed = changes(targets, targets / "png/harness.c", "1024", "512")
    assert changed == ({f"png.{variant}" for variant in VARIANTS}, set())


def test_a_shared_package_changes_the_targets_that_use_it(targets):
    binaries, _ = changes(targets, targets / "_shared/zlib.yaml", "OBJG=]", "OBJG=, X=1]")
    assert {name.split(".")[0] for name in binaries} == {"png", "libarchive"}


@pytest.mark.parametrize(
    ("file", "old", "new", "recompiled"),
    [
        ("runtime/startup.h", "#pragma once", "#pragma once\n", set()),
        ("runtime/models/stdio.h", "#pragma once", "#pragma once\nint helper(void);", set()),
        ("runtime/models/stdio.h", "#pragma once", "#pragma once\nMODEL(int, novel, (), 0)", {"symcc"}),
        ("pass/plugin.cpp", "#include", "\n#include", {"symcc"}),
    ],
)
def test_an_engine_edit_touches_only_symcc(
    shipped, tmp_path, monkeypatch, request, file, old, new, recompiled
):
    request.addfinalizer(variants.engine_digests.cache_clear)
    native = shutil.copytree(variants.NATIVE, tmp_path / "native")
    monkeypatch.setattr(variants, "NATIVE", native)
    binaries, trees = changes(shipped, native / file, old, new)
    assert {name.split(".")[1] for name in binaries} == {"symcc"}
    assert trees == recompiled


def test_a_job_keeps_its_plan_and_notices_a_pass_edited_meanwhile(shipped, tmp_path, monkeypatch, request):
    request.addfinalizer(variants.engine_digests.cache_clear)
    native = shutil.copytree(variants.NATIVE, tmp_path / "native")
    monkeypatch.setattr(variants, "NATIVE", native)
    planned = Catalog([shipped], {}).build("png")
    folder = planned.compiled("symcc")[0].folder
    (native / "pass/new.h").touch()
    variants.engine_digests.cache_clear()
    [tree, _] = pickle.loads(pickle.dumps(planned)).compiled("symcc")
    assert tree.folder == folder
    with pytest.raises(SymfleetError, match="changed during the build"):
        tree.variant.confirm_unchanged()


def test_the_utilities_share_their_trees_and_faults_start_from_them(shipped):
    catalog = Catalog([shipped], {})
    plain = {catalog.build(name).compiled("afl")[0].folder for name in UTILITIES}
    planted = [catalog.build(name, {"faults": "planted"}).compiled("afl")[0] for name in UTILITIES]
    assert len(plain) == len({tree.folder for tree in planted}) == 1
    assert {tree.base.folder for tree in planted} == plain


def test_options_move_a_build_out_of_bin(shipped):
    catalog = Catalog([shipped], {"target_options": {"png": {"harness": "enhanced", "seeds": "single"}}})
    build = catalog.build("png", {"crc": "bypassed"})
    assert str(build.binary("afl")) == "results/builds/crc=bypassed,harness=enhanced/png.afl"
    assert str(catalog.build("png", {"harness": "basic"}).binary("afl")) == "results/bin/png.afl"
    assert catalog.labelled("png", "").target.seeds.name == "seeds"


def test_a_step_is_found_from_its_path_alone(shipped, tmp_path):
    config = {"target_options": {"who": {"source": str(tmp_path)}}}
    build = Catalog([shipped], config).build("who", {"faults": "planted"})
    tree = build.compiled("cmplog")[0]
    assert tree.package.source == str(tmp_path)
    assert Catalog([shipped], config).compiled(tree.folder) == tree
    assert Catalog([shipped], config).labelled("who", build.label).digest("afl") == build.digest("afl")


TREES = st.dictionaries(st.sampled_from(["a", "b", "c/a", "c/b"]), st.sampled_from([b"", b"x", b"xx"]))


@given(TREES, TREES)
def test_trees_have_one_digest_only_when_their_files_are_equal(tmp_path_factory, first, second):
    def digest(files):
        root = tmp_path_factory.mktemp("tree")
        for name, data in {**files, ".git/HEAD": str(root).encode()}.items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_bytes(data)
        return content_digest(root)

    assert digest(first) == digest(dict(reversed(first.items())))
    assert (digest(first) == digest(second)) == (first == second)
