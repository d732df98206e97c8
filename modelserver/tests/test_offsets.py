import pytest
from caravan_models.tagging import Span, carry, encode, spans_of
from transformers import AutoTokenizer

TEXT = "私は東京のパリス大学へ行く"
WORDS = ["私", "は", "東", "京", "の", "パリス", "大", "学", "へ", "行", "く"]


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")


def test_text_with_no_spaces_gets_its_own_tokens(tokenizer):
    words = encode(tokenizer, WORDS, text=TEXT)
    assert words.tokens == tokenizer(TEXT)["input_ids"] != encode(tokenizer, WORDS).tokens
    assert tokenizer.decode(words.tokens[words.firsts[2]]) == "東京"
    assert words.firsts[3] is None
    assert 3 in words.carried


def test_words_that_are_not_the_texts_are_refused(tokenizer):
    with pytest.raises(ValueError, match="'東' is not in the text"):
        encode(tokenizer, ["京", "東"], text=TEXT)


@pytest.mark.parametrize("name", ["B-LOC", "I-LOC", "S-LOC", "U-LOC", "LOC"])
def test_a_token_of_several_words_makes_one_span(name):
    assert spans_of(carry(["O", name, "O", "O", "O"], frozenset({2, 3}))) == [Span("LOC", 1, 4)]
