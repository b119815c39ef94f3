"""Reads the mapping files, checks what they refer to, and applies a site's overlay."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from hashlib import sha256
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from cds.chart import encounters
from cds.chart.terms import recorded_as
from cds.errors import InputError, unknown_name
from cds.mapping.mappings import Mappings, lookups_for, order_concept
from cds.mapping.schema import MappingFile, Order, Overlay
from cds.mapping.searches import derive_searches
from cds.mapping.selectors import Need, Selector
from cds.mapping.selectors.base import Configured
from cds.mapping.selectors.graded import Graded
from cds.mapping.selectors.measurement import Measurement
from cds.mapping.units import Units, spelling
from cds.mapping.values import unit_table
from cds.mapping.valuesets import read_value_set
from cds.mapping.vocabulary import Vocabulary
from cds.scoring import Input, Number, Setting
from cds.yamlfile import read_yaml

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the folder inside the package. A checkout has it beside the package.
SHIPPED = next(p / "mappings" for p in (_PACKAGE, _PACKAGE.parent) if (p / "mappings").is_dir())


class _Files:
    """The sections of all the files, merged, and which file defined each name."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._origins: dict[str, Path] = {}
        self.digest = sha256()
        sections: dict[str, dict[str, Any]] = asdict(MappingFile())
        for path in paths:
            for section, entries in asdict(read_yaml(path, MappingFile)).items():
                for name in entries:
                    key = f"{section}.{name}"
                    if key in self._origins:
                        raise InputError(f"{path}: {key}: already defined in {self._origins[key]}")
                    self._origins[key] = path
                sections[section] |= entries
            self.digest.update(path.read_bytes())
        self.merged = MappingFile(**sections)

    def error(self, key: str, problem: str) -> InputError:
        return InputError(f"{self._origins['.'.join(key.split('.')[:2])]}: {key}: {problem}")

    def require(self, key: str, kind: str, names: Iterable[str], known: Collection[str]) -> None:
        for name in names:
            if name not in known:
                raise self.error(key, unknown_name(kind, name, known))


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
    files = _Files([*sorted(SHIPPED.rglob("*.yaml")), *extra_files])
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
    vocabulary = _checked_vocabulary(files)
    _check_selectors(files, readers, inputs)
    orders = _apply_overlay(overlay, overlay_file, given, vocabulary, inputs)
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


def _checked_vocabulary(files: _Files) -> Vocabulary:
    systems, concepts = files.merged.systems, files.merged.concepts
    for name, system in systems.items():
        files.require(f"systems.{name}", "system", filter(None, [system.mistaken_for]), systems)
    for name, concept in concepts.items():
        files.require(f"concepts.{name}.codes", "system", concept.codes, systems)
        named = filter(None, (*concept.includes, *concept.unless, concept.panel))
        files.require(f"concepts.{name}", "concept", named, concepts)
    for setting in encounters.Setting:
        if setting.value not in concepts:
            raise InputError(f"{SHIPPED}: no file has concepts.{setting.value}")
    _refuse_circles(files, "concepts", {name: each.includes for name, each in concepts.items()})
    vocabulary = Vocabulary(systems, concepts)
    for name, concept in concepts.items():
        for system_name, codes in concept.codes.items():
            for code in codes:
                if not vocabulary.is_well_formed((systems[system_name].uri, code)):
                    key = f"concepts.{name}.codes.{system_name}"
                    raise files.error(key, f"{code!r} is not shaped like a code of that system")
    return vocabulary


def _refuse_circles(files: _Files, section: str, graph: Mapping[str, Iterable[str]]) -> None:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        circle = error.args[1]
        raise files.error(f"{section}.{circle[0]}", f"a circle: {' > '.join(circle)}") from None


def _check_selectors(
    files: _Files, readers: Mapping[str, Sequence[Input]], inputs: Mapping[str, Input]
) -> None:
    given = files.merged
    for name, selector in given.inputs.items():
        files.require(f"inputs.{name}", "input", [name], inputs)
        _check_selector(files, f"inputs.{name}", selector, inputs[name])
    for scope, selectors in given.overrides.items():
        files.require(f"overrides.{scope}", "instrument", [scope], readers)
        own = {each.id: each for each in readers[scope] if each.id in inputs}
        for name, selector in selectors.items():
            files.require(f"overrides.{scope}", "input", [name], own)
            _check_selector(files, f"overrides.{scope}.{name}", selector, own[name])
    implied = {name: list(each.follows_from()) for name, each in given.inputs.items()}
    _refuse_circles(files, "inputs", implied)
    for name, order in given.orders.items():
        files.require(f"orders.{name}.already", "concept", order.already, given.concepts)
        files.require(f"orders.{name}.inputs", "input", order.inputs, inputs)


def _check_selector(files: _Files, key: str, selector: Selector, of: Input) -> None:
    given = files.merged
    if not isinstance(of, selector.gives):
        kinds = f"a {selector.gives.__name__}, and the input is a {type(of).__name__}"
        raise files.error(key, f"this selector gives {kinds}")
    concepts = (concept for need in selector.needs() for concept in need.concepts)
    files.require(key, "concept", concepts, given.concepts)
    files.require(key, "input", selector.inputs_used(), given.inputs)
    named = selector.units if isinstance(selector, Measurement) else ""
    if isinstance(of, Number):
        files.require(key, "table of units", [unit_table(of, named)], given.units)
    if isinstance(selector, Graded):
        files.require(key, "table of units", selector.tables.values(), given.units)
        try:
            for text in selector.grades.values():
                of.parse(text)
        except InputError as error:
            raise files.error(key, str(error)) from None
    for member in selector.same_day if isinstance(selector, Measurement) else ():
        if not isinstance(given.inputs[member], Measurement):
            raise files.error(f"{key}.same_day", f"{member} is not a measurement")


def _apply_overlay(
    overlay: Overlay,
    path: Path,
    given: MappingFile,
    vocabulary: Vocabulary,
    inputs: Collection[str],
) -> dict[str, Order]:
    """Changes the vocabulary, and returns the orders."""

    def refuse(key: str, problem: str) -> InputError:
        return InputError(f"{path}: mappings.{key}: {problem}")

    for local, standard in overlay.systems.items():
        if not (uri := vocabulary.standard_uri(standard)):
            raise refuse(f"systems.{local}", unknown_name("system", standard, given.systems))
        vocabulary.declare(local, uri)
    spellings = Units(given.units).spellings
    for local, known in overlay.units.items():
        if spelling(known) not in spellings:
            raise refuse(f"units.{local}", unknown_name("unit", known, spellings))
    for name, changes in overlay.concepts.items():
        if name not in given.concepts and name not in inputs:
            raise refuse("concepts", unknown_name("concept", name, [*given.concepts, *inputs]))
        concept = name if name in given.concepts else recorded_as(name)
        listed = (
            code for file in changes.value_sets for code in read_value_set(path.parent / file)
        )
        vocabulary.add(concept, map(vocabulary.key, listed))
        for key in map(vocabulary.key, changes.add_codes):
            if not vocabulary.is_well_formed(key):
                problem = f"{key[1]!r} is not shaped like a code of {key[0]}"
                raise refuse(f"concepts.{name}.add_codes", problem)
            vocabulary.add(concept, [key])
        for key in map(vocabulary.key, changes.remove_codes):
            if key not in vocabulary.codes(concept):
                raise refuse(f"concepts.{name}.remove_codes", f"{key[1]!r} is not one of its codes")
            vocabulary.remove(concept, key)
    orders = dict(given.orders)
    for name, code in overlay.orders.items():
        if name not in orders:
            raise refuse("orders", unknown_name("order", name, orders))
        vocabulary.add(order_concept(name), [vocabulary.key(orders[name].code)])
        orders[name] = replace(orders[name], code=code)
    for name, order in orders.items():
        system, code_text = vocabulary.key(order.code)
        vocabulary.add(order_concept(name), [(system, code_text)])
        if order.code.system in given.systems:
            orders[name] = replace(order, code=replace(order.code, system=system))
    return orders
