"""Download a corpus at its pinned commit, keeping only files with the pinned checksum."""

import os
import shutil
import urllib.request
from http.client import HTTPException
from pathlib import PurePosixPath
from urllib.parse import quote

from causelink.corpora.catalogue import Corpus
from causelink.errors import InputError
from causelink.models.folder import file_sha256

DEFAULT_SERVER = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 60


def file_url(corpus: Corpus, name: str) -> str:
    server = os.environ.get("CAUSELINK_DATA_SERVER") or DEFAULT_SERVER
    path = PurePosixPath(corpus.repository, corpus.commit, corpus.remote_folder, name)
    return f"{server.rstrip('/')}/{quote(str(path))}"


def download_file(corpus: Corpus, name: str) -> None:
    """A file that was there under this name is kept beside it, with `.changed` appended."""
    url, target = file_url(corpus, name), corpus.path(name)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(target.name + ".partial")
    remedy = f"Try again, or fetch it from {corpus.repository} on GitHub and save it as {target}."
    try:
        with partial.open("wb") as file:
            try:
                with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
                    shutil.copyfileobj(response, file)
            except (OSError, HTTPException, ValueError) as error:
                raise InputError(f"{url} cannot be downloaded ({error}). {remedy}") from None
        if file_sha256(partial) != corpus.checksums[name]:
            raise InputError(f"{url} does not have the pinned checksum. {remedy}")
        if target.exists():
            target.replace(target.with_name(target.name + ".changed"))
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
