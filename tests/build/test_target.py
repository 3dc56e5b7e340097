import pytest

from symfleet.build.catalog import Catalog
from symfleet.build.target import load_target
from symfleet.errors import SymfleetError

RECIPE = """\
format: 1
harness: [h.c]
flags: [-DBASE]
options:
  speed: {slow: {}, fast: {flags: [-DFAST], arguments: []}}
  size: {small: {flags: [-DSMALL]}, large: {flags: [-DLARGE]}}
"""


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "toy"
    for name in ("seeds", "single-seed"):
        (folder / name).mkdir(parents=True)
    for name in ("h.c", "dictionary", "seeds/one", "seeds/.DS_Store"):
        (folder / name).touch()
    (folder / "target.yaml").write_text(RECIPE)
    return folder


def test_the_first_choice_of_each_option_is_the_default(folder):
    target = load_target(folder)
    assert (target.flags, target.arguments, target.choices) == (("-DBASE", "-DSMALL"), ("@@",), {})
    assert target.seed_files() == [folder / "seeds/one"]
    assert target.dictionary == folder / "dictionary"


def test_choices_add_flags_and_replace_other_keys(folder):
    target = load_target(folder, {"speed": "fast", "size": "large"})
    assert target.flags == ("-DBASE", "-DFAST", "-DLARGE")
    assert target.program(folder / "binary").reads_stdin


def test_seeds_and_dictionary_change_no_binary(folder):
    target = load_target(folder, {"seeds": "single", "dictionary": False})
    assert (target.seeds.name, target.dictionary, target.choices) == ("single-seed", None, {})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_recipe_saved_on_windows_reads_the_same(folder, encoding):
    expected = load_target(folder)
    (folder / "target.yaml").write_text(f"\n{RECIPE}\n", encoding=encoding, newline="\r\n")
    assert load_target(folder) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sped": "fast"}, "no option 'sped'; choose from speed, size, seeds"),
        ({"speed": "quick"}, "no speed 'quick'; choose from slow, fast"),
        ({"speed": ["fast"]}, "choose from slow, fast"),
        ({"seeds": "few"}, "choose from diverse, single"),
        ({"dictionary": "no"}, "true or false"),
        ({"source": "."}, "no package"),
    ],
)
def test_a_bad_option_is_named(folder, options, message):
    with pytest.raises(SymfleetError, match=message):
        load_target(folder, options)


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("", "not a YAML mapping"),
        ("harness: [", "not a YAML mapping"),
        ("format: 2\nharness: [h.c]", r"\$.format"),
        ("format: 1\nharnes: [h.c]", "unknown field `harnes`"),
        ("format: 1\nharness: h.c", r"Expected `array`.*\$.harness"),
        ("format: 1\nharness: [h.c]\nsources: [h.c]", "exactly one of"),
        ("format: 1\nprogram: p", "need an entry in `packages`"),
        ("format: 1\nharness: [gone.c]", "gone.c, which does not exist"),
        ("format: 1\nprogram: p\npackages: [{name: p, source: gone, system: make}]", "gone, which does not"),
    ],
)
def test_a_bad_recipe_is_named(folder, recipe, message):
    (folder / "target.yaml").write_text(recipe)
    with pytest.raises(SymfleetError, match=message):
        load_target(folder)


def test_a_misspelt_target_gets_the_nearest_name(shipped):
    with pytest.raises(SymfleetError, match="did you mean 'sqlite'"):
        Catalog([shipped], {}).build("sqllite")


def test_an_afl_folder_without_the_programs_is_refused(tmp_path):
    with pytest.raises(SymfleetError, match="has no afl-fuzz"):
        Catalog([], {"afl": str(tmp_path)})
