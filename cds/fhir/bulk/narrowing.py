"""Which types to ask for next, when a server refuses a kick-off.

Only the first kick-off that is accepted may be sent, since some servers allow one export a day.
So the choices run from the most types to the fewest.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

# An export without these would be of no use, so they are never dropped on a guess.
_NEEDED = frozenset({"Patient", "Condition", "Encounter"})


def as_told(types: Sequence[str], words: Collection[str]) -> list[str] | None:
    """Fewer types, if the words of the refusal name some."""
    named = {kind for kind in types if kind in words} - {"Patient"}
    # One that names all of those is listing what it has, or quoting the request.
    lists_its_own = named | {"Patient"} >= _NEEDED
    fewer = [kind for kind in types if kind == "Patient" or (kind in named) == lists_its_own]
    return fewer if len(fewer) < len(types) else None


def guesses(types: Sequence[str], is_closed: Callable[[str], bool]) -> Iterator[list[str]]:
    """For a refusal that names no type. `is_closed` tells whether a type cannot be searched."""
    if not is_closed("Patient"):  # a server may offer exports and no searches
        searchable = [kind for kind in types if kind == "Patient" or not is_closed(kind)]
        if len(searchable) < len(types):
            yield (types := searchable)
    spare = [kind for kind in reversed(types) if kind not in _NEEDED]
    each_alone = [[kind] for kind in spare]
    # The last is the likeliest: Medication lies outside the patient compartment.
    with_the_last = [[spare[0], kind] for kind in spare[1:]]
    ever_more = [spare[:count] for count in range(3, len(spare) + 1)]
    for dropped in (*each_alone, *with_the_last, *ever_more):
        yield [kind for kind in types if kind not in dropped]
