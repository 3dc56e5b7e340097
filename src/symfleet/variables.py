"""Settings from text: environment variables, and values typed on a command line."""

import os
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from symfleet.errors import SymfleetError

Settings = TypeVar("Settings", bound=msgspec.Struct)
_SWITCHES = {
    "1": True,
    "on": True,
    "yes": True,
    "true": True,
    "0": False,
    "off": False,
    "no": False,
    "false": False,
}


def fields_of(kind: type[msgspec.Struct]) -> tuple[inspect.Field, ...]:
    struct = inspect.type_info(kind)
    assert isinstance(struct, inspect.StructType)
    return struct.fields


def variable_of(field: inspect.Field) -> str | None:
    return (field.type.extra or {}).get("variable") if isinstance(field.type, inspect.Metadata) else None


def _plain_types(kind: inspect.Type) -> list[inspect.Type]:
    if isinstance(kind, inspect.Metadata):
        return _plain_types(kind.type)
    if isinstance(kind, inspect.UnionType):
        return [plain for member in kind.types for plain in _plain_types(member)]
    return [kind]


def allowed(field: inspect.Field) -> str:
    """The values that a setting takes, in words."""
    words: list[str] = []
    for kind in _plain_types(field.type):
        if isinstance(kind, inspect.LiteralType):
            words += map(str, kind.values)
        elif isinstance(kind, inspect.BoolType):
            words += ["on", "off"]
        elif isinstance(kind, inspect.IntType | inspect.FloatType):
            bounds = (("above", kind.gt), ("from", kind.ge), ("below", kind.lt), ("to", kind.le))
            noun = "a whole number" if isinstance(kind, inspect.IntType) else "a number"
            words.append(
                " ".join([noun, *(f"{word} {bound:g}" for word, bound in bounds if bound is not None)])
            )
        elif not isinstance(kind, inspect.NoneType):
            words.append("text" if isinstance(kind, inspect.StrType) else "a list")
    return ", ".join(words)


def _value(field: inspect.Field, text: str) -> Any:
    word = text.strip().lower()
    for kind in _plain_types(field.type):
        if isinstance(kind, inspect.BoolType) and word in _SWITCHES:
            return _SWITCHES[word]
        if isinstance(kind, inspect.LiteralType):
            return next((value for value in kind.values if str(value) == word), text)
        if isinstance(kind, inspect.VarTupleType):
            return text.split(",")
    return text


def with_text(settings: Settings, name: str, text: str, called: str) -> Settings:
    """The settings with one changed. `called` is the name that the user gave it."""
    field = next(field for field in fields_of(type(settings)) if field.name == name)
    try:
        return msgspec.convert(
            msgspec.to_builtins(settings) | {name: _value(field, text)}, type(settings), strict=False
        )
    except msgspec.ValidationError as error:
        # msgspec names the place of a wrong type or bound. Any other message is one of our own checks.
        reason = f"it takes {allowed(field)}" if "`$." in str(error) else str(error)
        raise SymfleetError(f"{called} cannot be {text!r}: {reason}") from error


def with_environment(settings: Settings, environment: Mapping[str, str] = os.environ) -> Settings:
    """The settings with those changed whose variable is set and not empty."""
    for field in fields_of(type(settings)):
        if (variable := variable_of(field)) and environment.get(variable):
            settings = with_text(settings, field.name, environment[variable], variable)
    return settings
