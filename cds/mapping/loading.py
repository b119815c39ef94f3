"""Builds the mappings from their files and a site's overlay."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from cds.chart.terms import recorded_as
from cds.errors import InputError, unknown_name
from cds.mapping.checks import check_selectors, checked_vocabulary
from cds.mapping.files import SHIPPED, MappingFiles
from cds.mapping.mappings import Mappings, lookups_for
from cds.mapping.overlays import apply_overlay
from cds.mapping.schema import Overlay
from cds.mapping.searches import derive_searches
from cds.mapping.selectors import Need, Selector
from cds.mapping.selectors.base import Configured
from cds.mapping.units import Units
from cds.scoring import Input, Setting


def load_mappings(
    readers: Mapping[str, Sequence[Input]],
    enabled: Collection[str],
    overlay: Overlay | None = None,
    overlay_file: Path = Path(),
    extra_files: Iterable[Path] = (),
    settings: Mapping[str, str] | None = None,
) -> Mappings:
    """`readers` holds the inputs of each instrument and alert. Only those `enabled` are fetched."""
    overlay = overlay or Overlay()
    files = MappingFiles([*sorted(SHIPPED.rglob("*.yaml")), *extra_files])
    given = files.merged
    inputs: dict[str, Input] = {}
    for scope, wanted in readers.items():
        for each in wanted:
            if inputs.get(each.id, each) is not each:
                problem = "another instrument has that id; import its input, or choose another id"
                raise InputError(f"{scope}: input {each.id}: {problem}")
            mapped = each.id in given.inputs or each.id in given.overrides.get(scope, ())
            if not mapped and not isinstance(each, Setting):
                raise InputError(f"{SHIPPED}: no file has inputs.{each.id}, which {scope} needs")
            inputs[each.id] = each
    declared = {name: each for name, each in inputs.items() if isinstance(each, Setting)}
    configured = _configure(declared, settings or {}, overlay_file)
    inputs = {name: each for name, each in inputs.items() if name not in declared}
    vocabulary = checked_vocabulary(files)
    check_selectors(files, readers, inputs)
    orders = apply_overlay(overlay, overlay_file, given, vocabulary, inputs)
    terms = vocabulary.terms()
    files.digest.update(repr((overlay, configured)).encode())
    for name in sorted(overlay.concepts):
        files.digest.update(repr(sorted(vocabulary.codes(name))).encode())
    mappings = Mappings(
        version=files.digest.hexdigest()[:12],
        vocabulary=vocabulary,
        terms=terms,
        units=Units(given.units, overlay.units),
        inputs=inputs | declared,
        lookups=lookups_for({**given.inputs, **configured}, given.inputs),
        overrides={name: lookups_for(own, given.inputs) for name, own in given.overrides.items()},
        orders=orders,
        tests={name: [o for o in orders if name in orders[o].inputs] for name in inputs},
        searches=[],
    )
    needs = _needs(mappings, {scope: readers[scope] for scope in enabled})
    direct = map(recorded_as, inputs)
    mappings.searches.extend(
        derive_searches(needs, direct, vocabulary, overlay.search_with_systems)
    )
    return mappings


def _configure(
    declared: Mapping[str, Setting], chosen: Mapping[str, str], path: Path
) -> dict[str, Selector]:
    values = {name: each.default for name, each in declared.items()}
    for name, text in chosen.items():
        if name not in declared:
            raise InputError(f"{path}: settings: {unknown_name('setting', name, declared)}")
        try:
            values[name] = declared[name].parse(text)
        except InputError as error:
            raise InputError(f"{path}: settings.{error}") from None
    return {name: Configured(value=value) for name, value in values.items()}


def _needs(mappings: Mappings, readers: Mapping[str, Sequence[Input]]) -> list[Need]:
    needs = [Need("Condition"), Need("QuestionnaireResponse"), Need("ServiceRequest")]
    waiting = [(each.id, scope) for scope, wanted in readers.items() for each in wanted]
    seen = set(waiting)
    for input_id, scope in waiting:
        selector = mappings.selector(input_id, scope)
        # A site may have given the input a code of its own.
        needs += [*selector.needs(), Need("Observation", (recorded_as(input_id),))]
        others = [(other, "") for other in selector.inputs_used() if (other, "") not in seen]
        seen.update(others)
        waiting += others
    return needs
