"""Catching a GPU that computes wrongly without failing, by comparing its logits with the CPU's."""

import numpy as np

from lathe.core.errors import ModelError
from lathe.engine.llama.context import LlamaContext, Logits
from lathe.engine.prompt.vocabulary import Vocabulary

MOST_ERROR = 0.5
"""Quantised weights round differently on each device, by up to about 0.1. Unrelated logits differ by over 1."""
_SAMPLE = "The ferry leaves at nine in the morning, and takes about two hours to reach the island if the sea is calm."
_TOKENS = 20


def sample_logits(context: LlamaContext) -> Logits:
    """A row after each token of a fixed text, read in one pass by an empty context, which is left empty."""
    tokens = Vocabulary(context.weights.pointer).tokenize(_SAMPLE)[: min(_TOKENS, context.batch_size)]
    logits = context.process(tokens, range(len(tokens))).copy()
    context.clear()
    return logits


def logit_error(found: Logits, expected: Logits) -> float:
    """How far one row is from another, as a share of that one's spread."""
    finite = np.isfinite(expected)
    return float(np.std(found[finite] - expected[finite]) / np.std(expected[finite]))


def check_agreement(on_gpu: Logits, on_cpu: Logits) -> None:
    """A row or two may differ, since rounding can send a token to other experts."""
    errors = [logit_error(*rows) for rows in zip(on_gpu, on_cpu, strict=False)]
    if sum(not error < MOST_ERROR for error in errors) > len(errors) // 10:
        raise ModelError(
            "Its results there differ from the processor's. The graphics driver is at fault, or the model's numbers "
            "overflow the GPU's half precision."
        )
