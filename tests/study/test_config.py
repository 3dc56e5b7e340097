from pathlib import Path

import jsonschema
import pytest
import yaml
from snakemake.utils import update_config

from symfleet.errors import SymfleetError
from symfleet.study.config import Config, Setting, Study, parse_config, schema_text

ROOT = Path(__file__).parents[2]


def document(*overlays):
    merged = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    for overlay in overlays:
        update_config(merged, overlay)
    return merged


def test_the_published_schema_is_current_and_accepts_both_configs():
    schema = yaml.safe_load((ROOT / "workflow/schemas/config.schema.yaml").read_text())
    assert schema == yaml.safe_load(schema_text()), "run: python -m symfleet.study.config > the schema's file"
    jsonschema.validate(document(), schema)
    jsonschema.validate(document(yaml.safe_load((ROOT / "config/quick.yaml").read_text())), schema)


def test_the_readme_explains_every_key():
    readme = (ROOT / "config/README.md").read_text()
    keys = [key for kind in (Config, Study, Setting) for key in kind.__struct_fields__]
    assert [key for key in keys if f"`{key}`" not in readme] == []


def test_command_line_values_replace_those_of_every_study():
    config = parse_config(document({"targets": "png, xml", "np": 2, "rounds": 1, "series": 7, "name": 2027}))
    study = config.study("coverage")
    assert (study.targets, study.np, study.rounds, study.seconds) == (("png", "xml"), (2,), 1, 300)
    assert (config.series, config.name) == ("7", "2027")


@pytest.mark.parametrize(
    ("overlay", "complaint"),
    [
        ({"round": 3}, "no key 'round'; did you mean 'rounds'"),
        ({"run": "coverge"}, "did you mean 'coverage'"),
        ({"np": 0}, r">= 1 - at `\$.np\[0\]`"),
        ({"seconds": "5m"}, r"\$.seconds"),
        ({"rounds": 10**6}, "<= 1000"),
        ({"arms": "afl,hybird"}, "hybird"),
        ({"name": "../elsewhere"}, r"\$.name"),
        ({"name": "campaigns"}, "the workflow's own folder"),
        ({"studies": {"coverage": {"second": 5}}}, "unknown field `second`"),
        ({"studies": {"faults": {"baselines": [{"setting": "plantd"}]}}}, "did you mean 'planted'"),
    ],
)
def test_a_mistake_is_named(overlay, complaint):
    with pytest.raises(SymfleetError, match=complaint):
        parse_config(document(overlay))
