"""pyahocorasick, as a peer. bench/engines.go has the protocol.

script.py match DICTIONARY TEXT       times the engine alone
script.py count DICTIONARY SHARD...   is the script that researchers write, with a process a core
"""

import gzip
import json
import multiprocessing
import sys
import time
from collections import Counter
from operator import itemgetter
from pathlib import Path

import ahocorasick

automaton = ahocorasick.Automaton()


def count_text(text: str, counts: Counter[int]) -> None:
    counts.update(map(itemgetter(1), automaton.iter(text)))  # The loop stays in C, which is fastest.


def count_shard(path: str) -> Counter[int]:
    counts: Counter[int] = Counter()
    with gzip.open(path, "rb") as lines:
        for line in lines:
            count_text(json.loads(line)["text"], counts)
    return counts


def main(mode: str, dictionary: str, *paths: str) -> None:
    started = time.perf_counter()
    for index, spelling in enumerate(Path(dictionary).read_text("utf-8").split("\n")):
        automaton.add_word(spelling, index)
    automaton.make_automaton()
    counts: Counter[int] = Counter()
    if mode == "count":
        with multiprocessing.get_context("fork").Pool() as pool:
            for shard in pool.imap_unordered(count_shard, paths):
                counts.update(shard)
        print(counts.total(), len(counts))
        return
    print(time.perf_counter() - started, flush=True)
    text = Path(paths[0]).read_bytes().decode()
    for _ in sys.stdin:
        counts.clear()
        started = time.perf_counter()
        count_text(text, counts)
        print(time.perf_counter() - started, counts.total(), len(counts), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
