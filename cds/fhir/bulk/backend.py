"""SMART Backend Services: a signed assertion in exchange for a short-lived token."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from pathlib import Path
from time import monotonic, time
from typing import Any
from uuid import uuid4

import jwt
import requests
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from msgspec import Struct, json

from cds.errors import InputError
from cds.fhir.bulk.transport import ACCEPT_JSON, ExportError, Transport, read_json
from cds.text import text_of

_ASSERTION_TYPE = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
_ASSERTION_SECONDS = 240  # SMART allows five minutes; the rest is for clocks that differ


class PrivateKey(Struct, frozen=True):
    key: rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey
    algorithm: str
    key_id: str


class _Discovery(Struct):
    token_endpoint: str
    capabilities: list[str] = []


class _Grant(Struct):
    access_token: str
    expires_in: float | str = 300
    scope: str | None = None


def read_key(path: Path, key_id: str | None) -> PrivateKey:
    """A private key in PEM, or a JWK, alone or in a set."""
    key: Any
    try:
        text = text_of(path.read_bytes()).strip()
        if text.startswith("{"):
            document = json.decode(text)
            private = [each for each in document.get("keys", [document]) if "d" in each]
            (chosen,) = [each for each in private if each.get("kid") == key_id] or private
            key, key_id = jwt.PyJWK(chosen).key, key_id or chosen.get("kid")
        else:
            key = load_pem_private_key(text.encode(), None)
    except (ValueError, TypeError, UnsupportedAlgorithm, jwt.PyJWTError):
        raise InputError(
            f"{path}: it must hold one unencrypted private key, as PEM or JWK"
        ) from None
    if not key_id:
        raise InputError(f"{path}: give --key-id, the kid that the key is registered under")
    if isinstance(key, rsa.RSAPrivateKey):
        return PrivateKey(key, "RS384", key_id)
    if isinstance(key, ec.EllipticCurvePrivateKey) and isinstance(key.curve, ec.SECP384R1):
        return PrivateKey(key, "ES384", key_id)
    raise InputError(f"{path}: SMART needs an RSA key, or an EC key on the curve P-384")


class BackendClient:
    def __init__(
        self,
        transport: Transport,
        client_id: str,
        key: PrivateKey,
        types: Sequence[str],
        token_url: str | None = None,
        scope: str | None = None,
    ) -> None:
        self._transport, self._client_id, self._key = transport, client_id, key
        server = _Discovery(token_url) if token_url else self._discover()
        self._url, self._types = server.token_endpoint, types
        access = "rs" if "permission-v2" in server.capabilities else "read"
        self._scope = scope or " ".join(f"system/{kind}.{access}" for kind in types)
        self._grant, self._renew_at = _Grant(""), -inf

    def _discover(self) -> _Discovery:
        what = "SMART discovery (--token-url does without it)"
        url = f"{self._transport.base}/.well-known/smart-configuration"
        response = self._transport.get(what, url, ACCEPT_JSON, with_token=False)
        return read_json(what, response, _Discovery)

    def token(self) -> str:
        if monotonic() >= self._renew_at:
            what, asked = "the token request", monotonic()
            self._grant = read_json(what, self._transport.retrying(what, self._ask), _Grant)
            try:
                self._renew_at = asked + 0.8 * float(self._grant.expires_in)
            except ValueError:
                raise ExportError(f"{what}: expires_in is not a number") from None
        return self._grant.access_token

    def refused(self) -> bool:
        self._renew_at = -inf
        return True

    def withheld(self) -> list[str]:
        """The types that the granted scopes do not wholly cover. A server omits them silently."""
        self.token()
        scopes = [each for each in (self._grant.scope or "").split() if each.startswith("system/")]
        granted = {each.removeprefix("system/").split(".")[0] for each in scopes if "?" not in each}
        if not scopes or "*" in granted:
            return []
        return [kind for kind in self._types if kind not in granted]

    def _ask(self) -> requests.Response:
        claims = {
            "iss": self._client_id,
            "sub": self._client_id,
            "aud": self._url,
            "exp": int(time()) + _ASSERTION_SECONDS,
            "jti": str(uuid4()),
        }
        key = self._key
        form = {
            "grant_type": "client_credentials",
            "scope": self._scope,
            "client_assertion_type": _ASSERTION_TYPE,
            "client_assertion": jwt.encode(claims, key.key, key.algorithm, {"kid": key.key_id}),
        }
        return self._transport.send("POST", self._url, ACCEPT_JSON, with_token=False, form=form)
