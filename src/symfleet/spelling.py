"""What a user may have meant by a name that symfleet does not know."""

import difflib
import re
from collections.abc import Collection, Iterable

import msgspec
from msgspec import inspect

_UNKNOWN = re.compile(
    r"(?:Object contains unknown field|Invalid enum value) [`'](.*?)[`'](?: - at `\$(.*)`)?"
)
_STEP = re.compile(r"\.(\w+)|\[.*?\]")


def suggestion(word: object, known: Collection[str]) -> str:
    """The nearest name, or else all of them."""
    nearest = difflib.get_close_matches(str(word).lower(), known, n=1)
    return f"did you mean {nearest[0]!r}?" if nearest else f"there are {', '.join(known) or 'none'}"


def with_suggestion(error: msgspec.ValidationError, kind: type) -> str:
    """The error as a sentence. For an unknown key or choice it adds what `kind` allows in that place."""
    if not (unknown := _UNKNOWN.fullmatch(str(error))):
        return f"{error}."
    places = _alternatives([inspect.type_info(kind)])
    for step in _STEP.finditer(unknown[2] or ""):
        places = _alternatives(inner for place in places for inner in _entered(place, step[1]))
    is_key = str(error).startswith("Object")
    known = [name for place in places for name in (_keys(place) if is_key else _choices(place))]
    hint = suggestion(unknown[1], known)
    return f"{error}; {hint}" if hint.endswith("?") else f"{error}; {hint}."


def _alternatives(types: Iterable[inspect.Type]) -> list[inspect.Type]:
    found = []
    for each in types:
        match each:
            case inspect.UnionType():
                found += _alternatives(each.types)
            case inspect.Metadata():
                found += _alternatives([each.type])
            case _:
                found.append(each)
    return found


def _entered(place: inspect.Type, key: str | None) -> list[inspect.Type]:
    match place:
        case inspect.StructType():
            return [field.type for field in place.fields if field.encode_name == key]
        case inspect.DictType():
            return [place.value_type]
        case inspect.CollectionType():
            return [place.item_type]
    return []


def _keys(place: inspect.Type) -> list[str]:
    return [field.encode_name for field in place.fields] if isinstance(place, inspect.StructType) else []


def _choices(place: inspect.Type) -> list[str]:
    return list(map(str, place.values)) if isinstance(place, inspect.LiteralType) else []
