import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

from causelink import Extractor
from causelink.models.loading import load_model

os.environ["HF_HUB_OFFLINE"] = "1"
# Downloaded encoders stay where they are when `private_cache` moves the other caches.
os.environ.setdefault("HF_HOME", f"{os.environ.get('XDG_CACHE_HOME', '~/.cache')}/huggingface")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=80, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def extractor():
    return Extractor()


@pytest.fixture(scope="session")
def encoder():
    return load_model("small").find.encoder


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("CAUSELINK_DATA"):
        pytest.skip("set CAUSELINK_DATA to the folder of corpora")
    return Path(os.environ["CAUSELINK_DATA"])


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def spacy_pipeline():
    if not find_spec("en_core_web_sm") and not os.environ.get("CI"):
        pytest.skip("run: python -m spacy download en_core_web_sm")
