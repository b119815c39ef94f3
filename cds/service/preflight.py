"""Checks what the service needs beyond the mappings, without starting it."""

from __future__ import annotations

import ssl
from pathlib import Path

from cds.errors import InputError
from cds.fhir.authorities import check_authorities
from cds.service.auth.signing_keys import KeySource
from cds.service.bedside.smart import client_secret
from cds.service.hooks.wire import CardWriter
from cds.site import Site
from cds.store.database import parse_address


def check_service(site: Site) -> None:
    config = site.config
    parse_address(config.database)
    check_authorities()
    CardWriter(site.assessor.mappings.orders)
    for client in config.clients:
        KeySource(client, site.folder).check()
    for app in filter(None, (config.smart, *(client.smart for client in config.clients))):
        client_secret(app, site.folder)
    if files := tls_files(site):
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(*files, password="")
        except OSError as error:
            raise InputError(f"tls: cannot use {files[0]} with {files[1]}: {error}") from None


def tls_files(site: Site) -> tuple[Path, Path] | None:
    tls = site.config.tls
    return (site.folder / tls.certificate_file, site.folder / tls.key_file) if tls else None
