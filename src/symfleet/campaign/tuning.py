"""Every described setting of a campaign, reached by its name or by its variable."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from msgspec import inspect

from symfleet.campaign.settings import CampaignSettings
from symfleet.errors import SymfleetError
from symfleet.variables import fields_of, with_environment, with_text


def description_of(field: inspect.Field) -> str | None:
    if isinstance(field.type, inspect.Metadata):
        return (field.type.extra_json_schema or {}).get("description")
    return None


def default_groups() -> dict[str, msgspec.Struct]:
    """The parts of CampaignSettings that hold described settings, by the key that a config gives them."""
    groups = {}
    for field in msgspec.structs.fields(CampaignSettings):
        is_group = isinstance(field.type, type) and issubclass(field.type, msgspec.Struct)
        if is_group and any(map(description_of, fields_of(field.type))):
            groups[field.name] = field.type()
    return groups


def tuned(assignments: Iterable[tuple[str, str]], environment: Mapping[str, str]) -> dict[str, Any]:
    """The groups, changed by their variables and then by each name and value in turn."""
    groups = {key: with_environment(group, environment) for key, group in default_groups().items()}
    homes = {
        spelling: (key, field.name)
        for key, group in groups.items()
        for field in fields_of(type(group))
        for spelling in (field.name, f"{key}.{field.name}")
        if description_of(field)
    }
    for name, text in assignments:
        if (spelling := name.strip().lower().replace("-", "_")) not in homes:
            nearest = difflib.get_close_matches(spelling, homes, n=1)
            hint = f"Did you mean {nearest[0]}?" if nearest else "`symfleet settings` lists them."
            raise SymfleetError(f"there is no setting {name!r}. {hint}")
        key, field_name = homes[spelling]
        groups[key] = with_text(groups[key], field_name, text, name)
    return groups
