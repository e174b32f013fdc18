from dataclasses import replace

import pytest

from lathe.app.grounding.classifier import FewShotClassifier
from lathe.app.models.pooled_model import PooledModel
from lathe.core.model import Request
from lathe.system.settings import ModelSettings

CLASSIFIER = FewShotClassifier("Long or short?", {"a": "Short"}, {"Long": "long", "Short": "short"}, ("ab", "abcdef"))


class Counting(PooledModel):
    """Leans towards the first choice, the more so the longer the text."""

    async def score(self, request, choices):
        self.asked.append(text := request.messages[-1].text)
        return [len(text), 0.0]


async def test_a_models_leaning_is_measured_once_for_each_file_and_task(tmp_path):
    async def in_a_new_process(classifier=CLASSIFIER):
        model = Counting(None, path, "model", ModelSettings(), tmp_path / "cache")
        model.asked = []
        assert await replace(classifier).odds(model, Request(()), "abcd") == pytest.approx({"long": 0.5, "short": 0.5})
        return len(model.asked)

    (path := tmp_path / "model.gguf").write_bytes(b"GGUF")
    assert [await in_a_new_process(), await in_a_new_process()] == [3, 1]
    assert await in_a_new_process(replace(CLASSIFIER, task="Which is it?")) == 3
    path.write_bytes(b"GGUF, but another")
    assert await in_a_new_process() == 3
    for file in (tmp_path / "cache").rglob("*.json"):
        file.write_text("[4.0, ")
    assert [await in_a_new_process(), await in_a_new_process()] == [3, 1]
