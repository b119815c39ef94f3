"""The error for input that a user can mend."""

from collections.abc import Iterable


class InputError(Exception):
    """Bad input. The message names the cause; commands print it and exit 2."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is unknown, and offer the nearest right one."""
    from difflib import get_close_matches  # only bad input pays for this import

    choices = sorted(known)
    nearest = get_close_matches(name, choices, n=1, cutoff=0.5 if len(choices) < 20 else 0)
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(choices)}"
    return f"unknown {kind} {name!r}; {hint}" if choices else f"unknown {kind} {name!r}"


def missing_extra(what: str, extra: str) -> InputError:
    how = f"pip install -e '.[{extra}]' in the source folder, or add [{extra}] to the wheel's name"
    return InputError(f"{what} needs the {extra} extra: {how}")
