"""Reads the codes of a FHIR ValueSet."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from cds.errors import InputError
from cds.mapping.schema import Code
from cds.text import text_of


class _Member(Struct):
    system: str = ""
    code: str = ""
    abstract: bool = False
    contains: list["_Member"] = []  # noqa: UP037  (msgspec resolves it)


class _Expansion(Struct):
    total: int = 0
    contains: list[_Member] = []


class _Clause(Struct, rename="camel"):
    system: str = ""
    concept: list[_Member] = []
    filter: list[object] = []
    value_set: list[str] = []


class _Compose(Struct):
    include: list[_Clause] = []
    exclude: list[_Clause] = []


class _ValueSet(Struct, rename="camel"):
    resource_type: str = ""
    expansion: _Expansion | None = None
    compose: _Compose = msgspec.field(default_factory=_Compose)


def read_value_set(path: Path) -> set[Code]:
    try:
        value_set = msgspec.json.decode(text_of(path.read_bytes()), type=_ValueSet)
        if value_set.resource_type != "ValueSet":
            raise ValueError("it is not a FHIR ValueSet")
        codes = _codes(value_set)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
    if not codes:
        raise InputError(f"{path}: the ValueSet lists no codes")
    return codes


def _codes(value_set: _ValueSet) -> set[Code]:
    if expansion := value_set.expansion:
        members = list(_flatten(expansion.contains))
        if expansion.total > len(members):
            raise ValueError(f"its expansion has only {len(members)} of {expansion.total} codes")
        return {Code(m.system, m.code) for m in members if m.code and not m.abstract}
    return _listed(value_set.compose.include) - _listed(value_set.compose.exclude)


def _flatten(members: list[_Member]) -> Iterator[_Member]:
    for member in members:
        yield member
        yield from _flatten(member.contains)


def _listed(clauses: list[_Clause]) -> set[Code]:
    if any(clause.filter or clause.value_set or not clause.concept for clause in clauses):
        raise ValueError("it is defined by rules; save its $expand from a terminology server")
    return {Code(clause.system, member.code) for clause in clauses for member in clause.concept}
