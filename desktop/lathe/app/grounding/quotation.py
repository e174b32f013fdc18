"""Extractive question answering: the one sentence of a passage that clearly fits a question."""

import re

from lathe.core.ranking import TextRanker
from lathe.core.words import matching_words, words

LEAST_LEAD = 0.2
"""The share of its score by which the best sentence must beat the next."""
_SENTENCE_END = re.compile(r"(?<=\w\w\w[.!?])\s+(?=[^\Wa-z\d])|(?<=[。！？])")
_MAIL_HEADER = re.compile(r"(?:From|To|Cc|Date|Subject): ")
_STATES = re.compile(r"[.!。！]$|\d|[:：] ?\S")
"""What tells a statement from a title or a greeting."""


def best_sentence(question: str, name: str, text: str) -> str | None:
    """Of ``text``, from the file ``name``. Words of the file's own name do not count."""
    lines = [
        it for it in text.split("\n") if not (it.startswith("#") or (name.endswith(".eml") and _MAIL_HEADER.match(it)))
    ]
    sentences = list(dict.fromkeys(part.strip() for line in lines for part in _SENTENCE_END.split(line)))
    sentences = [it for it in sentences if _STATES.search(it) and {*words(it)} - matching_words(it, question)]
    wanted = {it for it in words(question) if len(it.encode()) > 2 or it.isdigit()}
    query = " ".join(sorted(wanted - matching_words(" ".join(wanted), name)))
    found = TextRanker(([it] for it in sentences), (1,)).rank(query)
    if not found or any(it.score > (1 - LEAST_LEAD) * found[0].score for it in found[1:2]):
        return None
    shared = matching_words(query, sentence := sentences[found[0].row])
    return sentence if any(len(it.encode()) > 3 or it.isdigit() for it in shared) else None
