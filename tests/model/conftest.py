import os
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download, try_to_load_from_cache

from sketchfind.files.paths import named_model
from sketchfind.model import published
from sketchfind.model.shapes import REPOSITORY


@pytest.fixture(scope="session")
def source(network):
    """A folder with the whole published files. Only CI downloads them."""
    if named_model():
        return named_model()
    find = hf_hub_download if os.environ.get("CI") else try_to_load_from_cache
    names = published.WEIGHTS_FILE, published.TOKENIZER_FILE
    paths = [find(REPOSITORY, name, revision=published.REVISION) for name in names]
    if not all(paths):
        pytest.skip("needs the published model's files (set SKETCHFIND_MODEL)")
    return Path(paths[0]).parent
