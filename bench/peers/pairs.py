"""pairs.py PAIRS SHARD... counts pairs with pyahocorasick, a process a core, and prints their documents and sentences.

PAIRS has a JSON list of two texts on each line. A mention is a whole word, and a pair's two mentions do not overlap.
"""

import gzip
import json
import multiprocessing
import re
import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from pathlib import Path

import ahocorasick

SENTENCE_END = re.compile(r"""\n|(?<!\b\w)(?<!\b(?:Mr|Ms|Dr|St|Mt|Jr|Sr|No|vs))[.!?]["')]?(?= )""")

Pair = tuple[str, str]
automaton = ahocorasick.Automaton()
partners: dict[str, set[str]] = defaultdict(set)


def shared_sentences(ends: list[int], first: list[tuple[int, int]], second: list[tuple[int, int]]) -> set[int]:
    """Returns the sentences in which a mention of the first ends before one of the second starts."""
    earliest = {bisect_left(ends, end): end for _, end in reversed(first)}
    starts = ((bisect_left(ends, start + 1), start) for start, _ in second)
    return {sentence for sentence, start in starts if earliest.get(sentence, start + 1) <= start}


def count_document(text: str, documents: Counter[Pair], sentences: Counter[Pair]) -> None:
    mentions: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for last, name in automaton.iter(text):
        start, end = last + 1 - len(name), last + 1
        if not text[end : end + 1].isalnum() and not text[start - 1 : start].isalnum():
            mentions[name].append((start, end))
    ends: list[int] | None = None  # Most documents have no pair, and need no sentences.
    for subject in mentions.keys() & partners.keys():
        for other in mentions.keys() & partners[subject]:
            ours, theirs = mentions[subject], mentions[other]
            if ours[0][1] <= theirs[-1][0] or theirs[0][1] <= ours[-1][0]:
                ends = ends or [found.end() for found in SENTENCE_END.finditer(text)]
                documents[subject, other] += 1
                both = shared_sentences(ends, ours, theirs) | shared_sentences(ends, theirs, ours)
                sentences[subject, other] += len(both)


def count_shard(path: str) -> tuple[Counter[Pair], Counter[Pair]]:
    documents: Counter[Pair] = Counter()
    sentences: Counter[Pair] = Counter()
    with gzip.open(path, "rb") as lines:
        for line in lines:
            count_document(json.loads(line)["text"], documents, sentences)
    return documents, sentences


def main(pairs: str, *paths: str) -> None:
    for subject, other in map(json.loads, Path(pairs).read_text("utf-8").splitlines()):
        partners[subject].add(other)
        automaton.add_word(subject, subject)
        automaton.add_word(other, other)
    automaton.make_automaton()
    with multiprocessing.get_context("fork").Pool() as pool:
        documents, sentences = zip(*pool.imap_unordered(count_shard, paths), strict=True)
    print(sum(documents, Counter()).total(), sum(sentences, Counter()).total())


if __name__ == "__main__":
    main(*sys.argv[1:])
