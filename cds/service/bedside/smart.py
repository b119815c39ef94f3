"""The SMART on FHIR EHR launch, with PKCE."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jwt
import requests
from flask import abort
from msgspec import Struct, convert
from msgspec.json import decode, encode

from cds.chart.resource_types import ANSWERS, REFERRED_TYPES
from cds.errors import InputError
from cds.fhir.addresses import BaseUrl, is_protected, joined
from cds.fhir.authorities import trust_authorities
from cds.fhir.client import FhirError, FhirServer
from cds.mapping.searches import Search
from cds.service.auth.trust import Caller
from cds.service.bedside.links import REDIRECT_PATH
from cds.service.service import Service
from cds.site.config import SmartApp
from cds.text import text_of

if TYPE_CHECKING:
    from authlib.integrations.requests_client import OAuth2Session

_LAUNCH_SECONDS = 600
_PATIENCE_SECONDS = 10
_USER = re.compile(r"[A-Z][A-Za-z]+/[^/\s]+$")


class _Endpoints(Struct):
    authorization_endpoint: str
    token_endpoint: str
    capabilities: list[str] = []


class _Pending(Struct):
    server: str
    token_endpoint: str
    verifier: str


class Grant(Struct):
    """What the EHR's token response says."""

    access_token: str
    patient: str
    encounter: str | None = None
    id_token: str | None = None
    appContext: str | None = None  # noqa: N815

    @property
    def user(self) -> str:
        try:
            # It came straight from the token endpoint, so OpenID Connect lets TLS vouch for it.
            claims = jwt.decode(self.id_token or "", options={"verify_signature": False})
        except jwt.PyJWTError:
            return ""
        found = _USER.search(str(claims.get("fhirUser") or claims.get("profile")))
        return found[0] if found else ""


def default_scope(searches: Iterable[Search], *, version_2: bool = False) -> str:
    """Each type by name, since Oracle grants no wildcard."""
    read, write = ("rs", "cu") if version_2 else ("read", "write")
    # Saving reads as well: it looks for an earlier try, and amends earlier answers.
    kinds = [*(search.resource_type for search in searches), *REFERRED_TYPES, ANSWERS.name]
    scopes = [
        *(f"patient/{kind}.{read}" for kind in dict.fromkeys(kinds)),
        f"patient/{ANSWERS.name}.{write}",
    ]
    return " ".join(["launch", "openid", "fhirUser", *scopes])


def client_secret(app: SmartApp, folder: Path) -> str | None:
    if not app.client_secret_file:
        return None
    try:
        return text_of((folder / app.client_secret_file).read_bytes()).strip()
    except (OSError, UnicodeError) as error:
        raise InputError(f"smart.client_secret_file: {error}") from None


def _registration(service: Service, server: str) -> tuple[Caller, BaseUrl, OAuth2Session]:
    from authlib.integrations.requests_client import OAuth2Session  # slow, and seldom needed

    for caller in service.trust.callers():
        if caller.smart and (base := caller.listed(server)):
            oauth = OAuth2Session(
                caller.smart.client_id,
                client_secret(caller.smart, service.site.folder),
                redirect_uri=service.public_url + REDIRECT_PATH,
                code_challenge_method="S256",
            )
            trust_authorities(oauth)
            return caller, base, oauth
    abort(403, "This EHR's FHIR server is not registered with Airway CDS.")


def begin_launch(service: Service, iss: str, launch: str) -> str:
    """Returns the address at which the EHR authorizes the user."""
    caller, base, oauth = _registration(service, iss)
    server = FhirServer(base, None, _PATIENCE_SECONDS)
    try:
        reply = server.request("GET", ".well-known/smart-configuration", Accept="application/json")
        endpoints = decode(text_of(reply.body), type=_Endpoints)
        # SMART has a relative endpoint resolved against the base, as a browser would.
        authorize_url = joined(iss.strip(), endpoints.authorization_endpoint)
        token_url = joined(iss.strip(), endpoints.token_endpoint)
    except (FhirError, ValueError):
        abort(502, "The EHR's SMART configuration could not be read.")
    if not (is_protected(authorize_url) and is_protected(token_url)):
        abort(502, "The EHR's SMART endpoints are not https.")
    only_2 = (
        "permission-v2" in endpoints.capabilities and "permission-v1" not in endpoints.capabilities
    )
    own_scope = caller.smart.scope if caller.smart else None
    scope = own_scope or default_scope(service.site.assessor.mappings.searches, version_2=only_2)
    state, verifier = secrets.token_urlsafe(32), secrets.token_urlsafe(48)
    pending = encode(_Pending(str(base), token_url, verifier))
    service.store.sessions.start(f"launch:{state}", pending, _LAUNCH_SECONDS)
    with oauth:
        url, _ = oauth.create_authorization_url(
            authorize_url, state, verifier, scope=scope, launch=launch, aud=iss
        )
    return str(url)


def finish_launch(service: Service, state: str, code: str | None) -> tuple[Caller, BaseUrl, Grant]:
    from authlib.common.errors import AuthlibBaseError

    if (content := service.store.sessions.take(f"launch:{state}")) is None:
        abort(
            410, "This launch has expired or was already used. Open the form from the card again."
        )
    if not code:
        abort(403, "The EHR did not authorize the form.")
    pending = decode(content, type=_Pending)
    caller, base, oauth = _registration(service, pending.server)
    try:
        with oauth:
            token: Any = oauth.fetch_token(
                pending.token_endpoint,
                grant_type="authorization_code",
                code=code,
                code_verifier=pending.verifier,
                timeout=_PATIENCE_SECONDS,
                allow_redirects=False,
            )
        return caller, base, convert(dict(token), Grant)
    except (AuthlibBaseError, requests.RequestException, ValueError, TypeError):
        abort(502, "The EHR did not grant access to a patient's chart.")
