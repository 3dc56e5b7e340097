from pathlib import Path
from typing import get_args

import jsonschema
import msgspec
import pytest
import yaml
from snakemake.utils import update_config

from symfleet.analysis.declared import Analysis, Check, Claim, MetricName
from symfleet.errors import SymfleetError
from symfleet.study.config import Config, parse_config, schema_text
from symfleet.study.declaration import Setting, Study, TargetChanges

ROOT = Path(__file__).parents[2]


def document(*overlays):
    merged = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    for overlay in overlays:
        update_config(merged, overlay)
    return merged


def test_the_published_schema_is_current_and_accepts_every_config():
    schema = yaml.safe_load((ROOT / "workflow/schemas/config.schema.yaml").read_text())
    assert schema == yaml.safe_load(schema_text()), "run: python -m symfleet.study.config > the schema's file"
    for file in ROOT.glob("config/*.yaml"):
        jsonschema.validate(merged := document(yaml.safe_load(file.read_text())), schema)
        parse_config(merged)


def test_the_readme_explains_every_key():
    readme = (ROOT / "config/README.md").read_text()
    keys = [
        key
        for kind in (Config, Study, Setting, TargetChanges, Claim, Check)
        for key in kind.__struct_fields__
    ]
    keys += [*get_args(Analysis), *get_args(MetricName)]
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
        ({"arms": "afl,hybird"}, "'hybird'.*did you mean 'hybrid'"),
        ({"name": "../elsewhere"}, r"\$.name"),
        ({"name": "campaigns"}, "the workflow's own folder"),
        ({"studies": {"coverage": {"second": 5}}}, "unknown field `second`.*did you mean 'seconds'"),
        ({"studies": {"faults": {"settings": {"a": {"engine": {"solvr": "z3"}}}}}}, "did you mean 'solver'"),
        ({"studies": {"faults": {"engine": "klee"}}}, "'klee'.*there are builtin, external"),
        ({"studies": {"faults": {"baselines": [{"setting": "plantd"}]}}}, "did you mean 'planted'"),
        ({"only": "basline"}, "did you mean 'baseline'"),
        ({"studies": {"faults": {"settings": {"planted": {"like": "planted"}}}}}, "like no earlier setting"),
        ({"studies": {"faults": {"analyses": ["curvs"]}}}, "curvs"),
        ({"studies": {"allocation": {"settings": {"eighth": {"fleet": {"afl_instances": 2}}}}}}, "not both"),
        ({"claims": {"throughput": {"checks": [{"study": "scaling", "baseline": {}}]}}}, "one of `above`"),
        (
            {"claims": {"throughput": {"checks": [{"study": "scale", "baseline": {}, "above": 1}]}}},
            "'scaling'",
        ),
    ],
)
def test_a_mistake_is_named(overlay, complaint):
    with pytest.raises(SymfleetError, match=complaint):
        parse_config(document(overlay))


def test_a_setting_inherits_how_it_runs_and_not_how_it_is_shown():
    settings = parse_config(document()).study("ablation").settings
    derived = settings["no-hints"]
    assert (derived.arms, derived.counter, derived.description) == (("hybrid",), None, "")
    assert derived.fleet == settings["all"].fleet
    assert derived.engine == msgspec.structs.replace(
        settings["all"].engine, fast_solve=True, emit_hints=False
    )


def test_no_variation_of_the_full_study_runs_as_its_parent_does():
    """A change of symfleet's defaults could turn one into a comparison of a setting with itself."""

    def how_it_runs(setting):
        return msgspec.structs.replace(
            setting, description="", like=None, group=None, counter=None, arms=None, targets=None
        )

    for study in parse_config(document()).studies.values():
        for name, setting in study.settings.items():
            assert not setting.like or how_it_runs(setting) != how_it_runs(study.settings[setting.like]), name


def test_seconds_on_the_command_line_replace_a_targets_own_and_keep_a_settings_share():
    published = yaml.safe_load((ROOT / "config/published.yaml").read_text())
    study = parse_config(document(published)).study("headline")
    assert [study.budget(target, "default") for target in ("png", "who")] == [60, 15]
    config = parse_config(document(published, {"seconds": 10}))
    assert (
        config.study("headline").budget("who", "default"),
        config.study("ceilings").budget("png", "short"),
    ) == (10, 4)
