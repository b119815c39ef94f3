"""The products that a patient takes now, and when treatment was last stepped up."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from cds.chart.medications import STATEMENT
from cds.chart.times import months_before
from cds.history.drug_use import DrugUse, ProductKey, Use
from cds.history.timeline import Timeline
from cds.scoring.products import (
    AIRWAY_CLASSES,
    BETA_BLOCKERS,
    ICS,
    INHALED_CLASSES,
    LONG_ACTING,
    MAINTENANCE,
    SABA,
    Product,
)

_SHORTEST_PREVENTIVE_DAYS = 28


class Taken(Struct):
    product: Product
    uses: list[Use]  # those that show it as taken now
    first_day: str = ""  # of all its records; empty when none is dated
    last_day: str = ""
    replaced: bool = False


def _belongs(use: Use) -> bool:
    """A course of azithromycin is not the long-term treatment."""
    if not use.drug.identified or not use.drug.classes.isdisjoint(AIRWAY_CLASSES | BETA_BLOCKERS):
        return True
    lasts = use.status == "active" or use.directions.days_supplied >= _SHORTEST_PREVENTIVE_DAYS
    return lasts and use.drug.ingredients == {"azithromycin"}


def product_of(uses: Sequence[Use]) -> Product:
    """A record with no instruction, as most dispenses are, follows those that have one."""
    ingredients, classes = uses[0].product
    as_needed = any(each.directions.as_needed for each in uses) and classes != {ICS}
    return Product(
        tuple(sorted(ingredients)),
        tuple(sorted(classes)),
        daily=not as_needed or any(each.directions.daily for each in uses),
        as_needed=as_needed,
        perhaps=all(each.status == "unknown" for each in uses),
    )


def taken_now(use: DrugUse, timeline: Timeline) -> list[Taken]:
    """With the older product of a switch marked as replaced, or as perhaps replaced."""
    clock, taken = timeline.chart.clock, []
    for uses in use.by_product.values():
        if current := [each for each in uses if not each.not_taken and _belongs(each)]:
            at_home = (e for e in uses if e.was_supplied and not e.in_hospital and not e.is_denial)
            days = [day for each in at_home if (day := clock.day(each.when))] or [""]
            taken.append(Taken(product_of(current), current, min(days), max(days)))
    year_ago = months_before(timeline.at, 12).date().isoformat()
    for older, newer in permutations([e for e in taken if e.product.has(*LONG_ACTING)], 2):
        if _is_switch(older, newer, year_ago):
            covered = (MAINTENANCE | {SABA}) & {*older.product.classes} <= {*newer.product.classes}
            older.replaced |= covered
            older.product = replace(older.product, perhaps=True)
    return sorted(taken, key=lambda each: _place(each.product))


def _is_switch(older: Taken, newer: Taken, year_ago: str) -> bool:
    shared = LONG_ACTING.intersection(older.product.classes, newer.product.classes)
    if not shared or older.last_day >= newer.last_day or not newer.product.daily:
        return False
    return older.last_day <= year_ago or older.last_day < newer.first_day


def _place(product: Product) -> tuple[object, ...]:
    """As a clinician lists them: the preventers first."""
    kinds = (product.has(ICS), product.has(*MAINTENANCE), product.has(*INHALED_CLASSES))
    return [not each for each in kinds], product.ingredients, product.classes


def with_drafts(products: Sequence[Product], drafts: Sequence[Use]) -> tuple[Product, ...]:
    """Drafts replace nothing. Of those for use in hospital, only a beta-blocker counts."""
    by_product: defaultdict[ProductKey, list[Use]] = defaultdict(list)
    for draft in drafts:
        if not draft.in_hospital or not draft.drug.classes.isdisjoint(BETA_BLOCKERS):
            by_product[draft.product].append(draft)
    joined = {(each.ingredients, each.classes): each for each in products}
    for drafted in map(product_of, by_product.values()):
        before = joined.get(key := (drafted.ingredients, drafted.classes))
        joined[key] = replace(
            drafted,
            daily=drafted.daily or bool(before and before.daily),
            as_needed=drafted.as_needed or bool(before and before.as_needed),
            taken=before is not None and not before.perhaps,
            draft=True,
            perhaps=False,
        )
    return tuple(sorted(joined.values(), key=_place))


def last_step_up(use: DrugUse, taken: Sequence[Taken], timeline: Timeline) -> Use | None:
    """The record with which a present class last came in. None when that is long ago."""
    since = months_before(timeline.at, 24).timestamp()
    records = [
        each
        for each in use.charted
        if each.was_supplied and not each.in_hospital and (not each.not_taken or each.time >= since)
    ]
    present = {name for each in taken if not each.replaced for name in each.product.classes}
    firsts = [
        min((each for each in records if name in each.drug.classes), key=started)
        for name in sorted(present & MAINTENANCE)
    ]
    latest = max(firsts, key=started, default=None)
    return latest if latest and started(latest) > -inf else None


def started(use: Use) -> float:
    """A home medicine is dated by when it was noted, so it is assumed to be old."""
    if use.kind == STATEMENT:
        return use.directions.start.earliest if use.directions.start else -inf
    return -inf if use.record.resource.intent == "plan" else use.time
