"""The table of drugs, and which drug a set of codes names."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from msgspec import Struct

from cds.scoring import products

Key = tuple[str, str]  # system URI, code
INHALED = "inhaled"
ROUTES = {f"route_{route}": route for route in (INHALED, "oral", "injected", "eye", "other")}
COURSE = "exacerbation_course"  # the concept of the drugs that treat one
_COURSES = frozenset({products.ORAL_STEROID, products.STEROID_INGREDIENT, products.ANTIBIOTIC})
_SYSTEMS = ("rxnorm", "atc")
# What a code names, from the most specific to the least.
_NAMES = ("product", "form", "atc", "name")
# The route by which an ingredient is of a class.
_ROUTE_OF = {
    **dict.fromkeys(products.INHALED_CLASSES, INHALED),
    **dict.fromkeys((products.ORAL_STEROID, products.ANTIBIOTIC, products.ROFLUMILAST), "oral"),
    **dict.fromkeys((products.BETA_BLOCKER, products.CESSATION_DRUG), "oral"),
    **dict.fromkeys((products.INJECTED_STEROID, products.INJECTED_ANTIBIOTIC), "injected"),
    products.BETA_BLOCKER_DROPS: "eye",
    products.STEROID_INGREDIENT: "",
}


class Drug(Struct, frozen=True, gc=False):
    ingredients: frozenset[str] = frozenset()  # none for a site's own code
    classes: frozenset[str] = frozenset()
    undecided: frozenset[str] = frozenset()  # classes that a route would have told
    doses: int = 0  # in one inhaler, where the code says
    identified: bool = True


OTHER_DRUG, UNIDENTIFIED = Drug(), Drug(identified=False)


class _Row(Struct, frozen=True, gc=False):
    ingredients: frozenset[str]
    route: str
    classes: frozenset[str]
    by_route: frozenset[str]
    rank: int
    doses: int


@cache
def _read_table(path: Path) -> dict[str, dict[str, _Row]]:
    """By system and code. It is read when the first drug is, so that no start waits for it."""
    table: dict[str, dict[str, _Row]] = {system: {} for system in _SYSTEMS}
    with path.open(encoding="utf-8", newline="") as file:
        for line in csv.DictReader(file):
            row = _Row(
                frozenset(filter(None, line["ingredients"].split("/"))),
                line["route"],
                frozenset(line["classes"].split()),
                frozenset(line["classes_by_route"].split()),
                _NAMES.index(line["names"]),
                int(line["doses"] or 0),
            )
            table[line["system"]].update(dict.fromkeys(line["codes"].split(), row))
    return table


def with_courses(classes: frozenset[str]) -> frozenset[str]:
    return classes if classes.isdisjoint(_COURSES) else classes | {COURSE}


class DrugTable:
    def __init__(self, path: Path, uris: Mapping[str, str]) -> None:
        """`uris` has each code system's, by its short name."""
        self._path = path
        self._systems = {uris[name]: name for name in _SYSTEMS}
        self._removed: set[Key] = set()

    def has(self, key: Key, concept: str) -> bool:
        row = self._row(key)
        return row is not None and concept in with_courses(row.classes | row.by_route)

    def remove(self, key: Key) -> None:
        """It becomes a drug of none of our classes."""
        self._removed.add(key)

    def _row(self, key: Key) -> _Row | None:
        system = self._systems.get(key[0])
        return _read_table(self._path)[system].get(key[1]) if system else None

    def identify(self, keys: Iterable[Key], route: str) -> Drug:
        """The most specific code wins: Epic lists brands of every route beside the product."""
        keys = [key for key in keys if key[0] in self._systems]
        found = {key: row for key in keys if (row := self._row(key))}
        if not found:
            return OTHER_DRUG if keys else UNIDENTIFIED
        best = min(row.rank for row in found.values())
        rows = [row for key, row in found.items() if row.rank == best and key not in self._removed]
        rows = [row for row in rows if route and row.route in (route, "")] or rows
        routes = {row.route for row in rows} - {""}
        classes = frozenset().union(*(row.classes for row in rows))
        by_route = frozenset().union(*(row.by_route for row in rows))
        if len(routes) > 1:
            classes, by_route = frozenset(), classes | by_route
        elif routes and not route and any(row.classes or not row.by_route for row in rows):
            (route,) = routes
        # Where the code has a route already, it is something else that is in doubt.
        in_doubt = {name for row in rows if row.route for name in row.by_route}
        classes |= {name for name in by_route - in_doubt if _ROUTE_OF.get(name) == route}
        undecided = frozenset() if route else by_route - classes
        if not classes and not undecided:
            return OTHER_DRUG
        ingredients = frozenset().union(*(row.ingredients for row in rows))
        if classes == {products.ICS, products.LABA} and products.FORMOTEROL in ingredients:
            classes |= {products.ICS_FORMOTEROL}
        doses = min((row.doses for row in rows if row.doses), default=0)
        return Drug(ingredients, with_courses(classes), undecided, doses)
