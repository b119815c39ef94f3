"""The link from a card to its form."""

from __future__ import annotations

from hashlib import sha256

from flask import abort
from itsdangerous import BadSignature, SignatureExpired, Signer, TimestampSigner

from cds.cards import Card
from cds.jsondata import Json
from cds.service.auth.trust import Caller

OPEN_PATH, LAUNCH_PATH, REDIRECT_PATH = "/form/open", "/smart/launch", "/smart/callback"


class Links:
    def __init__(self, public_url: str, key: str, seconds: int) -> None:
        self._public_url, self._seconds = public_url, seconds
        own_key = Signer(key, "link", digest_method=sha256).derive_key()  # once, not for each link
        self._links = TimestampSigner(own_key, key_derivation="none", digest_method=sha256)
        self._sessions = Signer(key, "session", digest_method=sha256)

    def for_card(self, card: Card, card_id: str, caller: Caller, server: str | None) -> Json | None:
        if card.questions:
            label = "Fill in what is missing"
        elif card.bedside_questions:
            label = "Enter vital signs"
        elif _has_answers(card):
            label = "Review or correct the answers"
        else:
            return None
        if caller.smart and server and caller.listed(server):
            url = self._public_url + LAUNCH_PATH
            return {"label": label, "url": url, "type": "smart", "appContext": card_id}
        url = f"{self._public_url}{OPEN_PATH}/{self._links.sign(card_id).decode()}"
        return {"label": label, "url": url, "type": "absolute"}

    def card_of(self, token: str) -> str:
        try:
            return self._links.unsign(token, max_age=self._seconds).decode()
        except SignatureExpired:
            abort(410, "This link has expired. Open the chart again to get a new one.")
        except BadSignature:
            abort(403, "This link is not valid. Open the chart again to get a new one.")

    def session_key(self, card_id: str) -> str:
        """The same for every click on one card's link, so that they all share one response."""
        return self._sessions.get_signature(card_id).decode()


def _has_answers(card: Card) -> bool:
    facts = (fact for advice in card.advice for fact in advice.facts.values())
    return any(fact.from_a_form for fact in facts)
