"""Turns codings into concepts. Display text is never matched."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct

from cds.chart.datatypes import Coding

INPUT_SYSTEM = "urn:airway-cds:input"
ANSWER_SYSTEM = "urn:airway-cds:answer"
QUESTIONNAIRE_PREFIX = "urn:airway-cds:questionnaire:"


def recorded_as(input_id: str) -> str:
    """The concept of an input that is recorded directly."""
    return f"input:{input_id}"


class Coded(Struct, frozen=True, gc=False):
    concepts: frozenset[str] = frozenset()
    understood: bool = False  # mapped, or at least in a standard system
    code: str = ""  # tells two tests of one concept apart
    answer: str | None = None


UNCODED, _UNMAPPED = Coded(), Coded(understood=True)


class Terms:
    def __init__(
        self,
        concepts: Mapping[tuple[str, str], frozenset[str]],
        aliases: Mapping[str, str],
        vetoes: Mapping[str, frozenset[str]],
        padded: Collection[str] = (),
    ) -> None:
        """`aliases` takes every spelling of a standard system to the URI that `concepts` uses.

        `vetoes` takes a concept to those that it cancels in the same CodeableConcept. `padded`
        has the systems whose short codes are filled out with an X.
        """
        self._concepts = concepts
        self._aliases = aliases
        self._vetoes = vetoes
        self._padded = padded

    def standard(self, coding: Coding) -> str | None:
        """The URI of the standard system that a coding is in."""
        return self._aliases.get((coding.system or "").strip())

    def read(self, codings: Iterable[Coding] | None) -> Coded:
        found: set[str] = set()
        understood, codes, answer = False, [], None
        for coding in codings or ():
            if coding.code is None:
                continue
            system, code = (coding.system or "").strip(), str(coding.code).strip()
            standard = self._aliases.get(system)
            if system == INPUT_SYSTEM:
                found.add(recorded_as(code))
            elif system == ANSWER_SYSTEM:
                answer = code
            if standard in self._padded:
                code = code.upper().rstrip("X-").removesuffix(".")
            if concepts := self._concepts.get((standard or system, code)):
                found |= concepts
                codes.append(code)
            understood = understood or standard is not None
        if not found and answer is None:
            return _UNMAPPED if understood else UNCODED
        for concept in found & self._vetoes.keys():
            found -= self._vetoes[concept]
        return Coded(frozenset(found), understood or bool(codes), min(codes, default=""), answer)
