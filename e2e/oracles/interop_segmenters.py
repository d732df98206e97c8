"""n_clitic against a segmenter, where words are not what stands between spaces. `make interop-segmenters` runs it.

The reference counts a spelling wherever both its ends are ends of the segmenter's words. Counts are compared
spelling by spelling: what we count beyond the reference is false, and what we count short of it is missed.
"""

import gzip
import json
import os
import subprocess
from collections import Counter
from pathlib import Path

import fugashi
import jieba
import pytest
from kiwipiepy import Kiwi

ROOT = Path(__file__).parents[2]
DATA = ROOT.parent / "shared" / "data"


def chinese():
    return lambda line: [(start, end) for _, start, end in jieba.tokenize(line)]


def japanese():
    tagger = fugashi.Tagger()

    def spans(line):
        end = 0
        for word in tagger(line):
            start = line.index(word.surface, end)
            end = start + len(word.surface)
            yield start, end

    return spans


def korean():
    kiwi = Kiwi()
    return lambda line: [(token.start, token.end) for token in kiwi.tokenize(line)]


@pytest.fixture(scope="module")
def caravan(tmp_path_factory):
    command = [os.environ.get("CARAVAN", ROOT / ".tools" / "caravan"), "--data", tmp_path_factory.mktemp("data")]

    def run(*args):
        return subprocess.run([*command, *args], check=True, capture_output=True, text=True).stdout

    run("load", DATA / "camellia")
    return run


def select(caravan, query):
    return [json.loads(line) for line in caravan("sql", "--format", "json", query).splitlines()]


def reference(spans_of, lines, spellings):
    counts, longest = Counter(), max(map(len, spellings))
    for line in lines:
        spans = list(spans_of(line))
        ends = {end for _, end in spans}
        for start in {start for start, _ in spans}:
            counts.update(
                line[start:end] for end in ends if 0 < end - start <= longest and line[start:end] in spellings
            )
    return counts


@pytest.mark.parametrize("source", ["news", "contexts"])
@pytest.mark.parametrize(
    ("lang", "culture", "segmenter", "least"),
    [("zh", "chinese", chinese, 75), ("ja", "japanese", japanese, 85), ("ko", "korean", korean, 80)],
)
def test_clitic_counts(caravan, tmp_path, source, lang, culture, segmenter, least):
    benchmark, corpus = f"camellia-{culture}", f"{source}-{lang}"
    if source == "news":
        lines = gzip.decompress((DATA / "news" / f"{lang}.txt.gz").read_bytes()).decode().splitlines()
    else:  # Other text: social media and stories, with entities in their masks.
        where = f"benchmark = '{benchmark}' AND lang = '{lang}'"
        query = f"""SELECT replaceOne(c.text, '[MASK]', argMin(e.text, cityHash64(context_id, entity_id))) AS line
            FROM (SELECT * FROM contexts WHERE {where} AND task NOT LIKE '%causal') AS c,
                (SELECT * FROM entities WHERE {where}) AS e
            WHERE startsWith(e.type, c.type) GROUP BY context_id, c.text"""
        lines = [line for row in select(caravan, query) for line in row["line"].splitlines()]
    (tmp_path / "text.txt").write_text("\n".join(lines), "utf-8")
    caravan("count", "--benchmark", benchmark, "--corpus", corpus, "--lang", lang, tmp_path / "text.txt")
    query = f"SELECT text, n_clitic FROM spelling_counts WHERE corpus = '{corpus}' AND lengthUTF8(text) >= 2"
    ours = Counter({row["text"]: int(row["n_clitic"]) for row in select(caravan, query)})
    theirs = reference(segmenter(), lines, set(ours))
    both = (ours & theirs).total()
    precision, recall = 100 * both / ours.total(), 100 * both / theirs.total()
    f1 = 2 * precision * recall / (precision + recall)
    print(f"\n{corpus}: {theirs.total()} mentions; precision {precision:.1f}, recall {recall:.1f}, F1 {f1:.1f}")
    print("  false:", (ours - theirs).most_common(12), "\n  missed:", (theirs - ours).most_common(12))
    assert f1 >= least
