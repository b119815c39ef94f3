"""Pooled connections on which a timeout limits the whole reply, and not each read of it."""

from __future__ import annotations

import http.client
import io
import socket
from collections.abc import Mapping
from time import monotonic
from typing import Any

from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from cds.fhir.authorities import TrustingAdapter


class _Deadlined(io.RawIOBase):
    """Without it, a server that sends a byte now and then would hold a thread for ever."""

    def __init__(self, stream: io.RawIOBase, sock: socket.socket) -> None:
        self._stream, self._socket = stream, sock
        self._deadline = monotonic() + (sock.gettimeout() or 0)

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._stream.fileno()

    def readinto(self, buffer: Any) -> int | None:
        if (left := self._deadline - monotonic()) <= 0:
            raise TimeoutError
        self._socket.settimeout(left)
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()


class _Response(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *args: Any, **options: Any) -> None:
        super().__init__(sock, *args, **options)
        self.fp = io.BufferedReader(_Deadlined(self.fp.detach(), sock), 1 << 16)


class _Plain(HTTPConnectionPool):
    class ConnectionCls(HTTPConnection):
        response_class = _Response


class _Secure(HTTPSConnectionPool):
    class ConnectionCls(HTTPSConnection):
        response_class = _Response


_POOLS = {"http": _Plain, "https": _Secure}


class DeadlineAdapter(TrustingAdapter):
    def init_poolmanager(self, *args: Any, **options: Any) -> None:
        super().init_poolmanager(*args, **options)
        self.poolmanager.pool_classes_by_scheme = _POOLS

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **options)
        if proxy.startswith("http"):
            manager.pool_classes_by_scheme = _POOLS
        return manager


def asked_pause(headers: Mapping[str, str]) -> float | None:
    """The seconds that Retry-After asks for, as a number or as a date."""
    try:
        return Retry().parse_retry_after(headers["Retry-After"])
    except (KeyError, InvalidHeader):
        return None
