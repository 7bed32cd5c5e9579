"""The part of a passage that bears on a query, and the sentences that sum a text up."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from extraction.text.passages import split_passages
from extraction.text.quoted import own_ranges
from extraction.text.terms import content_terms_of, terms_of

_STEPS = 3
"""A window moves by this fraction of its size, or by less to start at a sentence."""

_SENTENCE = re.compile(r"\S.*?(?:[.!?]['\"”’)]*(?=\s)|[。！？]|$)", re.MULTILINE)
_DETAIL = re.compile(r"(?<=[a-z,;] )[A-Z]\w+|\b\d|\w_\w")
_WRAPPED = re.compile(r"(?<=[\w,])\r?\n *(?=[a-z])")
_ALL_OUTDATED = "All that was said here is out of date."
_LONGEST_SENTENCE = 400
_MOST_SENTENCES = 4_000
_LEAST_TOKENS = 8
_MOST_MISFITS = 30
"""Past so many sentences that were too long, what still fits is only filler."""


def best_part(terms: Mapping[str, float], text: str, characters: int) -> str:
    """The first part of a text, up to `characters`, with most of the query's weighted `terms`."""
    if len(text) <= characters:
        return text
    steps = split_passages(text, lambda piece: len(piece) <= characters // _STEPS)
    spans = [(start, start + len(piece), set(terms_of(piece))) for start, piece in steps]
    windows = []
    for index, (start, _, _) in enumerate(spans):
        inside = [span for span in spans[index:] if span[1] - start <= characters] or [spans[index]]
        found = set().union(*(span[2] for span in inside))
        weight = sum(weight for term, weight in terms.items() if term in found)
        windows.append((weight, text[start : inside[-1][1]]))
    return max(windows, key=lambda window: window[0])[1]


def best_sentence(terms: Mapping[str, float], text: str) -> str:
    """The sentence with most of the query's weighted `terms`. Empty if none has any."""

    def weight(sentence: str) -> float:
        return sum(terms.get(term, 0) for term in set(terms_of(sentence)))

    best = max(re.split(r"(?<=[.!?])\s+|\n\s*\n", text), key=weight)
    return best if weight(best) else ""


@dataclass(frozen=True)
class _Sentence:
    part: int
    text: str
    terms: frozenset[str]
    appeal: float


def extract(
    parts: Sequence[tuple[str | None, str]], max_tokens: int, count: Callable[[str], int]
) -> str:
    """Summarises speakers' texts by quoting them, with a line for each text that it quotes."""
    return "\n".join(quotations(parts, max_tokens, count).values())


def quotations(
    parts: Sequence[tuple[str | None, str]], max_tokens: int, count: Callable[[str], int]
) -> dict[int, str]:
    """The lines of `extract`, by the index of their part."""
    whole = {n: _line(speaker, text.strip()) for n, (speaker, text) in enumerate(parts) if text}
    if parts and not whole:
        return {0: _ALL_OUTDATED}
    size = sum(map(len, whole.values()))
    if size <= 8 * max_tokens and sum(map(count, whole.values())) <= max_tokens:
        return whole
    sentences = _sentences(parts)
    lines: dict[int, list[str]] = {}
    for sentence in _chosen(
        sentences, max_tokens, lambda each: count(_line(parts[each.part][0], each.text))
    ):
        lines.setdefault(sentence.part, []).append(sentence.text)
    quoted = {part: _line(parts[part][0], " ".join(texts)) for part, texts in lines.items()}
    return quoted or {min(whole): _opening(whole[min(whole)], max_tokens, count)}


def _chosen(
    sentences: Sequence[_Sentence], max_tokens: int, cost_of: Callable[[_Sentence], int]
) -> list[_Sentence]:
    counts = Counter(term for sentence in sentences for term in sentence.terms)
    # A word that recurs names a subject, unless it is everywhere.
    worth = {t: math.log1p(n) * math.log1p(len(sentences) / n) for t, n in counts.items()}

    def gain(sentence: _Sentence) -> float:
        covered = sum(worth[term] for term in sentence.terms)
        return sentence.appeal * covered / math.sqrt(len(sentence.text) + 40)

    # Gains only fall, so a sentence is weighed again only when it comes to the top.
    waiting = [(-gain(sentence), n) for n, sentence in enumerate(sentences)]
    heapq.heapify(waiting)
    chosen, left, misfits = [], max_tokens, 0
    while waiting and left >= _LEAST_TOKENS and misfits < _MOST_MISFITS:
        _, n = heapq.heappop(waiting)
        sentence = sentences[n]
        if waiting and -gain(sentence) > waiting[0][0]:
            heapq.heappush(waiting, (-gain(sentence), n))
        elif (cost := cost_of(sentence)) <= left:
            chosen.append(n)
            left -= cost
            worth |= {term: worth[term] / 10 for term in sentence.terms}
        else:
            misfits += 1
    return [sentences[n] for n in sorted(chosen)]


def _sentences(parts: Sequence[tuple[str | None, str]]) -> list[_Sentence]:
    """The distinct sentences, without code or quotations, evenly thinned if there are too many."""
    found: dict[str, int] = {}
    for part, (speaker, text) in enumerate(parts):
        for start, end in own_ranges(text, speaker):
            for match in _SENTENCE.finditer(_WRAPPED.sub(" ", text[start:end])):
                found.setdefault(match[0][:_LONGEST_SENTENCE].strip(), part)
    kept = list(found.items())[:: len(found) // _MOST_SENTENCES + 1]
    return [
        _Sentence(n, text, frozenset(content_terms_of(text)), _appeal(text)) for text, n in kept
    ]


def _appeal(sentence: str) -> float:
    details = min(len(_DETAIL.findall(sentence)), 2)
    return (1 + 0.15 * details) * (0.5 if sentence.endswith(("?", "？")) else 1)


def _line(speaker: str | None, text: str) -> str:
    return f"{speaker[:60]}: {text}" if speaker else text


def _opening(text: str, max_tokens: int, count: Callable[[str], int]) -> str:
    opening = text[: 4 * max_tokens]
    while len(opening) > 1 and count(opening) > max_tokens:
        opening = opening[: len(opening) * 3 // 4]
    return opening
