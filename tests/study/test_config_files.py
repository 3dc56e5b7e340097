from pathlib import Path

import pytest

from symfleet.errors import SymfleetError
from symfleet.study.config_files import check_config_file, named_configs


def test_configs_are_found_among_snakemakes_arguments():
    arguments = ["all", "--configfile", "a", "b", "-n", "--config", "c=d", "--configfiles=e"]
    assert named_configs(arguments) == [Path("a"), Path("b"), Path("e")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file.*A study's name goes before --configfile"),
        (b"", "holds no `key: value` lines"),
        (b"name: x\n\trounds: 2\n", "(?s)not valid YAML.*line 2"),
        ("name: x".encode("utf-16"), "is not UTF-8"),
        (b"studies:\n  a: {}\n  a: {}\n", "line 3: `a` is given twice"),
    ],
)
def test_a_config_that_snakemake_would_stumble_over_is_named(tmp_path, content, message):
    if content is not None:
        (tmp_path / "mine.yaml").write_bytes(content)
    with pytest.raises(SymfleetError, match=message):
        check_config_file(tmp_path / "mine.yaml")
