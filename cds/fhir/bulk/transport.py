"""HTTP for a bulk export: retries, redirects, and where the token may go."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from time import monotonic, sleep
from typing import Protocol, TypeVar

import requests
import urllib3
from msgspec import Struct, json
from urllib3.util import parse_url

from cds import __version__
from cds.chart.datatypes import Issue
from cds.chart.resources import UNREADABLE
from cds.errors import InputError
from cds.fhir.addresses import BaseUrl, joined
from cds.fhir.authorities import VARIABLE, trust_authorities
from cds.fhir.connections import asked_pause
from cds.limits import MAX_REPLY_BYTES
from cds.text import text_of

T = TypeVar("T")
ACCEPT_JSON = {"Accept": "application/json"}
ATTEMPTS = 8
_ATTEMPTS_AT_FIRST = 3  # a server that has never answered is likely a mistyped one
_MOST_REDIRECTS = 5
_LONGEST_PAUSE = 60
_TIMEOUT = (30, 300)  # to connect, and between bytes
_BUSY = (408, 429, 502, 503, 504)
# FHIR's issue type "transient", and those under it.
_TRANSIENT = {
    "transient",
    "lock-error",
    "no-store",
    "exception",
    "timeout",
    "incomplete",
    "throttled",
}
BROKEN = (requests.RequestException, urllib3.exceptions.HTTPError)


class ExportError(InputError):
    """The message holds no token, and no address that the server supplied."""

    def __init__(self, message: str, status: int | None = None, said: str = "") -> None:
        super().__init__(f"--fhir: {message}")
        self.status = status
        self.transient = False  # the server said that the same request may yet succeed
        self.words = frozenset(re.findall(r"\w+", said))  # the server's own, so never shown


class BrokenReplyError(ExportError):
    pass


class Credentials(Protocol):
    def token(self) -> str | None: ...

    def refused(self) -> bool:
        """The server refused the token. Whether another can be had."""


class FixedToken(Struct, frozen=True):
    value: str | None = None

    def token(self) -> str | None:
        return self.value

    def refused(self) -> bool:
        return False


class _Issue(Issue, frozen=True):
    diagnostics: str | None = None


class _Refusal(Struct):
    issue: list[_Issue] = []
    error: str = ""  # OAuth's

    @property
    def said(self) -> str:
        errors = [each for each in self.issue if each.severity not in ("warning", "information")]
        return " ".join([self.error, *(f"{e.diagnostics} {e.details.text}" for e in errors)])


def origin_of(url: str) -> BaseUrl:
    with suppress(ValueError):
        parts = parse_url(url)
        if parts.host and not parts.auth:
            return BaseUrl(f"{parts.scheme}://{parts.netloc}")
    raise ExportError("the server gave an address that is not a plain http or https URL")


def absolute(start: str, address: str) -> str:
    try:
        return joined(start, address)
    except ValueError:
        raise ExportError("the server gave an address that is not a URL") from None


class Transport:
    def __init__(self, base: BaseUrl, also_trusted: Iterable[str], hours: float) -> None:
        self.base = base
        self.credentials: Credentials = FixedToken()
        self.session = requests.Session()
        trust_authorities(self.session)
        self.session.headers["User-Agent"] = f"airway-cds/{__version__}"
        self._trusted = {origin_of(each) for each in (base, *also_trusted)}
        self._deadline = monotonic() + 3600 * hours
        self._has_answered = False

    def pause(self, attempt: int, response: requests.Response | None = None) -> None:
        """As long as the server asks, in seconds or as a date, or else for a growing time."""
        seconds = min(_LONGEST_PAUSE, 0.5 * 2.0 ** min(attempt, 10))
        if response is not None and (asked := asked_pause(response.headers)) is not None:
            seconds = max(0.1, asked)
        if monotonic() + seconds > self._deadline:
            raise ExportError("the export did not finish within --max-hours")
        sleep(seconds)

    def get(
        self, what: str, url: str, headers: dict[str, str], *, with_token: bool = True
    ) -> requests.Response:
        return self.retrying(what, lambda: self._follow(url, headers, with_token), with_token)

    def retrying(
        self, what: str, send: Callable[[], requests.Response], with_token: bool = False
    ) -> requests.Response:
        """A successful response, whose body is still to be read."""
        failures, waits, renewed = 0, 0, False
        while True:
            response = None
            try:
                response = send()
                self._has_answered = True
                if response.status_code < 300:
                    return response
                status, refusal = response.status_code, _read_refusal(response)
            except requests.exceptions.SSLError:
                advice = f"if its authority is your own, name that in {VARIABLE}"
                message = f"{what}: the TLS certificate was not accepted; {advice}"
                raise ExportError(message) from None
            except BROKEN:
                error = ExportError(f"{what}: the server could not be reached")
            else:
                if status == 401 and with_token and not renewed and self.credentials.refused():
                    renewed = True
                    continue
                message = f"{what}: the server answered {status}{_why(refusal)}"
                error = ExportError(message, status, refusal.said)
                if status not in _BUSY and not _is_transient(status, refusal):
                    raise error
                error.transient = True
            # Being told to slow down is no failure: only the deadline ends that.
            failures += error.status != 429
            if failures == (ATTEMPTS if self._has_answered else _ATTEMPTS_AT_FIRST):
                raise error
            self.pause(waits, response)
            waits, renewed = waits + 1, False

    def _follow(self, url: str, headers: dict[str, str], with_token: bool) -> requests.Response:
        for hop in range(_MOST_REDIRECTS):
            # A file may redirect to storage elsewhere, which must not see the token.
            leaves = hop > 0 and origin_of(url) not in self._trusted
            with_token = with_token and not leaves
            response = self.send("GET", url, headers, with_token)
            if not response.is_redirect:
                return response
            response.close()
            url = absolute(url, response.headers["Location"])
        raise ExportError("the server redirects in a loop")

    def send(
        self,
        method: str,
        url: str,
        headers: dict[str, str],
        with_token: bool,
        form: dict[str, str] | None = None,
        timeout: tuple[float, float] = _TIMEOUT,
    ) -> requests.Response:
        origin = origin_of(url)
        if self.base.startswith("https:") and not origin.startswith("https:"):
            raise ExportError(f"the server pointed to {origin}, which is not encrypted")
        if with_token and (token := self.credentials.token()):
            if not (token.isascii() and token.isprintable()):
                raise ExportError("the token holds a character that cannot be sent")
            if origin not in self._trusted:
                advice = f"if that is its own, add --allow-origin {origin}"
                raise ExportError(f"the server wants its token sent to {origin}; {advice}")
            headers = {**headers, "Authorization": f"Bearer {token}"}
        return self.session.request(
            method,
            url,
            data=form,
            headers=headers,
            auth=lambda request: request,  # or requests would put a .netrc password in its place
            timeout=timeout,
            allow_redirects=False,
            stream=True,
        )


def read_json(what: str, response: requests.Response, kind: type[T]) -> T:
    try:
        return json.decode(text_of(b"".join(_limited(response))), type=kind)
    except BROKEN:
        raise BrokenReplyError(f"{what}: the reply broke off") from None
    except UNREADABLE as error:
        raise ExportError(f"{what}: the reply cannot be read: {error}") from None


def _limited(response: requests.Response) -> Iterator[bytes]:
    received = 0
    with response:
        for chunk in response.iter_content(1 << 16):
            if (received := received + len(chunk)) > MAX_REPLY_BYTES:
                raise ValueError(f"it is over {MAX_REPLY_BYTES >> 20} MiB")
            yield chunk


def _read_refusal(response: requests.Response) -> _Refusal:
    try:
        return read_json("", response, _Refusal)
    except ExportError:
        return _Refusal()


def _is_transient(status: int, refusal: _Refusal) -> bool:
    if refusal.issue:
        return any(issue.code in _TRANSIENT for issue in refusal.issue)
    return status == 500


def _why(refusal: _Refusal) -> str:
    """Codes only: a server's own words may hold a patient's data or the token."""
    codes = [refusal.error, *(issue.code or "" for issue in refusal.issue[:3])]
    named = ", ".join(dict.fromkeys(code for code in codes if 0 < len(code) <= 30))
    return f" ({named})" if named else ""
