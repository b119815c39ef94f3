"""The Dockerfile and the compose file agree with the rest, as far as reading them can show."""

import re

import yaml

from tests.support.paths import ROOT


def test_the_image_keeps_its_store_in_the_folder_that_its_user_owns():
    text = (ROOT / "Dockerfile").read_text()
    home = re.search(r"--create-home --home-dir (\S+)", text)[1]
    assert re.search(r"CDS_STORE_FOLDER=(\S+)", text)[1] == home


def test_the_hapi_that_is_tested_is_the_version_that_docker_compose_ships():
    compose = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
    version = re.search(r":v([\d.]+)", compose["services"]["fhir"]["image"])[1]
    assert f"<version>{version}</version>" in (ROOT / "tests/hapi/server/pom.xml").read_text()
