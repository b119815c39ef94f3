"""How often each topic and rule fired, for whom, and what users made of it."""

from __future__ import annotations

from collections import Counter, defaultdict

from msgspec import Struct, field
from msgspec.json import decode

from cds.jsondata import Json
from cds.store.database import Database, matching
from cds.store.feedback import IS_LATEST

_NOT_RULES = ("airway-cds", "mappings")  # among a card's versions


class Tally(Struct):
    fates: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    patients: set[tuple[str, str, str]] = set()  # of the cards that were shown or silent
    users: set[tuple[str, str]] = set()
    reasons: Counter[str] = field(default_factory=Counter)
    comments: Counter[tuple[str, str]] = field(default_factory=Counter)  # each with its reason

    def to_json(self) -> Json:
        named = {(client, patient) for client, server, patient in self.patients if server}
        # A call that names no server is taken to mean the same patient as one that does.
        patients = [p for p in self.patients if p[1] or (p[0], p[2]) not in named]
        return {
            "shown": self.fates["shown"],
            "silent": self.fates["silent"],
            "withheld": self.fates["withheld"],
            "hidden_by_override": self.fates["overridden"],
            "patients": len(patients),
            "users": len(self.users),
            "accepted": self.outcomes["accepted"],
            "overridden": self.outcomes["overridden"],
            "reasons": dict(self.reasons.most_common()),
            "comments": [
                {"reason": reason, "comment": comment, "count": count}
                for (reason, comment), count in self.comments.most_common()
            ],
        }


def tally(database: Database, since: float, client: str | None) -> list[Json]:
    """One for each topic, with its `rules`. A card counts once, under its latest outcome."""
    found: defaultdict[str, defaultdict[str, Tally]] = defaultdict(lambda: defaultdict(Tally))

    def tallies(topic: str, rules: str | None, versions: str) -> list[Tally]:
        # The records of 0.1.0 name their rules only among their versions.
        names = decode(versions) if rules is None else rules.split()
        return [found[topic][name] for name in ("", *names) if name not in _NOT_RULES]

    where, values = matching(client=client)
    values["since"] = since
    cards = f"(SELECT * FROM cards WHERE recorded_at >= :since AND {where}) AS cards"
    columns = "topic, rules, versions, fate, client, server, patient, user_id"
    sql = f"SELECT {columns}, count(*) FROM {cards} GROUP BY {columns}"
    for *card, fate, issuer, server, patient, user, count in database.query(sql, values):
        for each in tallies(*card):
            each.fates[fate] += count
            if fate in ("shown", "silent"):
                each.patients.add((issuer, server, patient))
                each.users.add((issuer, user))
    sql = f"""
        SELECT cards.topic, rules, versions, outcome, reason, details
        FROM feedback JOIN {cards} ON cards.id = card_id WHERE {IS_LATEST} ORDER BY stated_at"""
    for *card, outcome, code, details in database.query(sql, values):
        comment = decode(details).get("comment", "").strip()
        reason = code or ("comment only" if comment else "none given")
        for each in tallies(*card):
            each.outcomes[outcome] += 1
            if outcome == "overridden":
                each.reasons[reason] += 1
            if comment:
                each.comments[reason if outcome == "overridden" else outcome, comment] += 1
    return [
        {
            "topic": topic,
            **own.pop("").to_json(),
            "rules": [{"rule": name, **own[name].to_json()} for name in sorted(own)],
        }
        for topic, own in sorted(found.items())
    ]
