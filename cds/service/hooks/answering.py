"""Answers a hook call: gets the chart, assesses it, and hands the result on for delivery."""

from __future__ import annotations

from datetime import UTC, datetime

from cds.advice.treatment.prescribing import PrescribingRule
from cds.chart.medications import may_be_among
from cds.chart.pool import Pool
from cds.chart.resources import Resource
from cds.evidence.evidence import Evidence
from cds.fhir.fetch import Stages, Subject, assemble
from cds.fhir.screening import Screening
from cds.form.kept import add_kept_answers
from cds.jsondata import Json
from cds.scoring.rules import ORDER_SIGN
from cds.service import metrics
from cds.service.auth.trust import Caller
from cds.service.bedside.links import Links
from cds.service.hooks.audience import Viewer
from cds.service.hooks.calls import HookCall
from cds.service.hooks.delivery import Delivery
from cds.service.hooks.fhir_access import FhirAccess
from cds.service.hooks.records import Basis
from cds.service.logs import log, where
from cds.site import Site
from cds.store import Store, StoreError


class Hooks:
    def __init__(self, site: Site, store: Store, links: Links, deadline_seconds: float) -> None:
        self._site, self._store = site, store
        self._fhir = FhirAccess(deadline_seconds)
        self._delivery = Delivery(site, store, links)
        hooks = site.assessor.mappings.searches_by_hook
        self._screenings = {hook: Screening(site.assessor, hook) for hook in hooks}

    def answer(self, call: HookCall, caller: Caller, pinned_at: datetime | None) -> list[Json]:
        """`pinned_at` is the evaluation time, when that is not now."""
        context, assessor = call.context, self._site.assessor
        if not context.is_clinician:
            return []
        prefetch = call.prefetch or {}
        if call.hook == ORDER_SIGN:
            drafts = context.drafted_drugs()
            if not drafts or not self._may_matter(drafts):
                return []
            prefetch = prefetch | {"draftOrders": drafts}
        subject = Subject(context.patient_id, context.encounter_id, pinned_at or datetime.now(UTC))
        chart = caller.chart(call.fhir_server, context.patient_id)
        failure = StoreError("the token could not be recorded") if caller.store_down else None
        kept = None
        try:
            kept = None if failure else self._store.answers.of(chart)
        except StoreError as error:
            failure = error

        def gather(pool: Pool) -> Evidence:
            if kept:
                add_kept_answers(pool, kept, subject.at.timestamp())
            return assessor.gather(
                subject.patient_id, pool, subject.at, subject.visit_id, live=not pinned_at
            )

        with self._fhir.for_call(call, caller) as server:
            pool = assemble(
                assessor.mappings.searches_by_hook[call.hook],
                assessor.mappings.terms,
                subject,
                prefetch,
                server,
                Stages(self._screenings[call.hook], gather),
            )
            evidence, config = gather(pool), self._site.config
            viewer = Viewer(config.show_to, context.user_id, evidence.visit, server)
            result = assessor.assess(
                evidence,
                call.hook,
                asking_cards=config.not_yet_informative_cards,
                why_not_shown=viewer.why_not_shown,
            )
        for gap in pool.gaps:
            metrics.GAPS.labels(gap.resource_type).inc()
        for each in result.failures:
            log.error("a rule failed", rule=each.rule.id, **where(each.error))
        basis = Basis(call, chart, result, assessor, bool(pool.gaps), pinned_at)
        return self._delivery.deliver(basis, caller, failure)

    def _may_matter(self, drafts: Resource) -> bool:
        """Nearly every order is for another drug, and need not wait for the chart."""
        assessor = self._site.assessor
        rules = [each for each in assessor.rules if ORDER_SIGN in each.hooks]
        ours = [each for each in rules if isinstance(each, PrescribingRule)]
        classes = {name for each in ours for name in each.drugs}
        return len(ours) < len(rules) or may_be_among(drafts, classes, assessor.mappings.terms)
