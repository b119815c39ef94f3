"""Each record of a drug that matters here, and whether it shows the drug as taken now."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from math import inf
from weakref import proxy

from msgspec import Struct

from cds.chart.directions import Directions, read_directions, route_of
from cds.chart.drugs import INHALED, UNIDENTIFIED, Drug
from cds.chart.encounters import HOSPITAL
from cds.chart.medications import DISPENSE, DRAFT, ORDER, STATEMENT, DrugRecord, Drugs, read_drafts
from cds.chart.resource_types import DISPENSES, PRESCRIPTIONS, STATEMENTS
from cds.chart.resources import UNREADABLE
from cds.chart.times import DAY, Moment
from cds.history.timeline import FUTURE, Timeline
from cds.scoring import SetAside, products

SUPPLY_LASTS = 120 * DAY
_COURSE_LASTS = 14 * DAY
_LONG_TERM_DAYS = 90
_NOT_TAKING = ("not-taken", "stopped")
_MARKERS = frozenset({products.SABA_INHALER, products.STEROID_INGREDIENT})
ProductKey = tuple[frozenset[str], frozenset[str]]


class Use(Struct, gc=False):
    record: DrugRecord
    drug: Drug  # UNIDENTIFIED only for one that could be an inhaler
    when: Moment | None
    directions: Directions
    in_hospital: bool = False  # it was for use there only
    not_taken: str = ""  # why it does not show the drug as taken now

    @property
    def kind(self) -> str:
        return str(self.record.resource.resource_type)

    @property
    def status(self) -> str:
        return str(self.record.resource.status)

    @property
    def product(self) -> ProductKey:
        return self.drug.ingredients, self.drug.classes - _MARKERS

    @property
    def time(self) -> float:
        """An undated record is older than any other."""
        return self.when.earliest if self.when else -inf

    @property
    def began(self) -> Moment | None:
        return self.directions.start or self.when

    @property
    def is_denial(self) -> bool:
        return self.kind == STATEMENT and self.status in _NOT_TAKING

    @property
    def was_supplied(self) -> bool:
        """At some time, if not now."""
        if self.kind == DISPENSE:
            return self.status == "completed"
        return self.kind != DRAFT and self.status not in ("not-taken", "intended")

    @property
    def is_long_term(self) -> bool:
        lasts = self.directions.continuous or self.directions.days_supplied >= _LONG_TERM_DAYS
        return lasts and (self.status == "active" or self.kind == DRAFT)

    @property
    def is_steroid_course(self) -> bool:
        is_steroid = not self.drug.classes.isdisjoint(products.SYSTEMIC_STEROIDS)
        return is_steroid and not self.is_long_term

    @property
    def until(self) -> float:
        """When this record, by itself, stops showing the drug as taken."""
        end, valid_until = self.directions.end or inf, self.directions.valid_until or inf
        if self.is_steroid_course:
            began = self.began.latest if self.began else -inf
            return self.directions.end or began + _COURSE_LASTS
        if self.status in ("active", "unknown"):
            return min(end, valid_until + SUPPLY_LASTS)
        return min(end, (self.when.latest if self.when else -inf) + SUPPLY_LASTS)


class DrugUse:
    """The orders, dispenses, statements and drafts of one chart."""

    def __init__(self, timeline: Timeline) -> None:
        # The timeline holds this object, and a cycle would keep the chart until a collection.
        self._timeline: Timeline = proxy(timeline)
        chart = timeline.chart
        self._drugs = Drugs(chart.fields)
        self.any_record = False  # of any drug at all
        self.set_aside: list[SetAside] = []
        self.drafts = list(self._read(read_drafts(chart.fields)))
        signed = {each.record.ref for each in self.drafts if each.record.resource.id}
        today = chart.clock.date(timeline.now).isoformat()
        self.charted = [
            use
            for kind in (PRESCRIPTIONS, DISPENSES, STATEMENTS)
            for use in self._read(chart.records(kind))
            # The chart's copy of a draft is not a drug that is taken already.
            if use.record.ref not in signed or (chart.clock.day(use.when) or today) < today
        ]
        self.by_product: defaultdict[ProductKey, list[Use]] = defaultdict(list)
        for use in self.charted:
            self.by_product[use.product].append(use)
        for uses in self.by_product.values():
            self._mark_not_taken(uses)

    def _read(self, records: list[DrugRecord]) -> Iterator[Use]:
        for record in records:
            when = self._timeline.written_at(record)
            problem = FUTURE if self._timeline.is_future(when) else record.problem
            if problem and (problem == FUTURE or not record.unreadable):
                self.set_aside.append(SetAside(record.ref, problem))
                continue
            self.any_record = True
            if use := self._use(record, when):
                yield use

    def _use(self, record: DrugRecord, when: Moment | None) -> Use | None:
        resource, fields = record.resource, self._timeline.chart.fields
        drug, directions, unreadable = UNIDENTIFIED, Directions(), record.unreadable
        try:
            drug = self._drugs.of(resource)
            if drug.identified and drug.undecided.isdisjoint(products.MAINTENANCE):
                if not drug.classes:
                    return None
            elif route_of(resource, fields) in ("", INHALED):
                drug = UNIDENTIFIED
            else:
                return None
            directions = read_directions(resource, when, fields)
        except UNREADABLE:
            unreadable = True
        if unreadable and record.resource.resource_type != DRAFT:
            # It cannot show that an inhaler is taken, but it casts doubt on the lack of one.
            if drug.classes and drug.classes.isdisjoint(products.MAINTENANCE):
                return None
            drug = UNIDENTIFIED
        use = Use(record, drug, when or directions.start, directions)
        use.in_hospital = "inpatient" in directions.categories or self._ended_in_hospital(use)
        return use

    def _ended_in_hospital(self, use: Use) -> bool:
        if use.kind != ORDER or use.directions.categories or use.status == "active":
            return False
        visit = self._timeline.encounter(use.record.encounter)
        return visit is not None and visit.setting in HOSPITAL

    def _mark_not_taken(self, uses: list[Use]) -> None:
        """The records of one product."""
        # Unidentified drugs are not one product, so none of them ends another.
        at_home = [each for each in uses if each.drug.identified and not each.in_hospital]
        denials = [each.when.latest if each.when else -inf for each in at_home if each.is_denial]
        denied = max(denials, default=None)
        # A renewal often stops the old order at the very time of the new one.
        orders = ((each.time, each.status != "stopped") for each in at_home if each.kind == ORDER)
        _, still_ordered = max(orders, default=(-inf, True))
        for use in uses:
            supplied = use.status == "completed" and use.kind != STATEMENT
            standing = use.status in ("active", "unknown") and use.kind != DISPENSE
            if use.in_hospital:
                use.not_taken = "for use in hospital only"
            elif not supplied and not standing:
                use.not_taken = "not being taken"
            elif denied is not None and use.time <= denied:
                use.not_taken = "later reported as not taken"
            elif supplied and not still_ordered:
                use.not_taken = "its newest order was stopped"
            elif use.until < self._timeline.now and not use.record.unreadable:
                use.not_taken = "it has run out"
