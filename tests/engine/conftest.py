import pytest

from tests.engine.tiny import KINDS, write_model


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    return {kind: write_model(folder / f"{kind}.gguf", kind) for kind in KINDS}


@pytest.fixture(scope="session", params=KINDS)
def any_kind(request, tiny_models):
    return tiny_models[request.param]


@pytest.fixture(scope="session")
def tiny(tiny_models):
    return tiny_models["full"]
