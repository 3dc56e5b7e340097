"""`symfleet settings`, whose output is also docs/settings.md."""

_PREFACE = """\
# Settings

`symfleet settings` prints this page. Set one in any of these ways; on the command line, a later way wins.

| Way | Example |
| --- | --- |
| In a study's config, under its group | `settings: {deep: {fleet: {max_depth: 3}}}` |
| Its variable | `SYMCC_MAX_DEPTH=3 symfleet explore ...` |
| `--set`, as often as needed | `symfleet explore --set max_depth=3 ...` |
| Its own option, if it has one | `symfleet explore --timeout 10 ...` |

A study heeds only its config. A list is written with commas. The group `by hand` is for a program that is run
by itself with `SYMCC_OUTPUT_DIR` set, which also heeds the engine's variables. For a campaign,
`SYMCC_DICT` is `-x`.

| Group | Setting | Variable | Default | Takes | Meaning |
| --- | --- | --- | --- | --- | --- |"""


def settings() -> None:
    """List every setting, with its variable and its default."""
    from symfleet.campaign.tuning import default_groups, description_of
    from symfleet.concolic.standalone import Variables
    from symfleet.variables import allowed, fields_of, variable_of

    print(_PREFACE)
    for key, group in (default_groups() | {"by hand": Variables()}).items():
        for field in fields_of(type(group)):
            if description := description_of(field):
                name = "" if isinstance(group, Variables) else field.name
                cells = (_code(name), _code(variable_of(field)), _shown(getattr(group, field.name)))
                print(f"| {' | '.join((key, *cells, allowed(field), description))} |")


def _code(text: str | None) -> str:
    return f"`{text}`" if text else ""


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "" if value in (None, (), "") else f"{value:g}" if isinstance(value, float) else str(value)
