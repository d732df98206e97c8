import pytest
import torch
import transformers
from caravan_models.app import create_app
from caravan_models.extraction import extract, make_question
from caravan_models.loading import load
from fastapi.testclient import TestClient

SQUAD = "distilbert/distilbert-base-cased-distilled-squad"
ASKED = [
    ("Which city is mentioned?", "We reached Umm al-Quwain after a long trip."),
    ("Which dish is mentioned?", "😀😀  She   cooked crème   brûlée, and all of the guests asked her for more of it."),
    ("Who is mentioned?", "Zoë O'Neill"),
    ("ما هي المدينة المذكورة؟", "وصلنا إلى سان فرانسيسكو أمس"),
    ("Is Paris, Rome or Tyre mentioned?", "Nothing [SEP] is [CLS] here."),
]


@pytest.fixture(scope="module")
def squad():
    return load(SQUAD)


def by_a_plain_loop(model, question, passage):
    inputs = model.tokenizer(question, passage, return_tensors="pt", split_special_tokens=True)
    with torch.no_grad():
        output = model.network(**inputs)
    starts, ends = output.start_logits[0].tolist(), output.end_logits[0].tolist()
    inside = [i for i, sequence in enumerate(inputs.sequence_ids()) if sequence == 1]
    _, first, last = max((starts[i] + ends[j], i, j) for i in inside for j in inside if i <= j)
    return passage[inputs.token_to_chars(first).start : inputs.token_to_chars(last).end]


def spans(model):
    return extract(model, [make_question(model, *pair) for pair in ASKED])


def test_a_batch_has_the_spans_of_a_plain_loop(squad):
    assert spans(squad) == [by_a_plain_loop(squad, *pair) for pair in ASKED]
    assert spans(squad)[:3] == ["Umm al-Quwain", "crème   brûlée", "Zoë O'Neill"]


def test_a_model_that_tells_question_from_passage_by_token_types(squad, tmp_path):
    """Its random weights also favour spans that end before they start, or lie in the question."""
    torch.manual_seed(1)
    config = transformers.BertConfig(
        vocab_size=len(squad.tokenizer), hidden_size=24, num_hidden_layers=1, intermediate_size=24
    )
    transformers.BertForQuestionAnswering(config).save_pretrained(tmp_path)
    transformers.BertTokenizer(vocab=squad.tokenizer.get_vocab(), do_lower_case=False).save_pretrained(tmp_path)
    model = load(str(tmp_path))
    assert 1 in make_question(model, *ASKED[0]).inputs["token_type_ids"]
    assert spans(model) == [by_a_plain_loop(model, *pair) for pair in ASKED]

    model.network.qa_outputs.bias.data.fill_(torch.nan)
    with pytest.raises(ArithmeticError):
        spans(model)


def test_a_passage_is_read_whole_or_refused(squad):
    with TestClient(create_app(squad, "")) as client:

        def ask(passage):
            return client.post("/v1/extract", json={"model": SQUAD, "question": "Which city?", "passage": passage})

        assert client.get("/v1/models").json()["data"][0]["kind"] == "extractor"
        fits = "so " * 500 + "we reached the city of Beirut"
        assert ask(fits).json()["text"] == "Beirut"
        for passage, cause in (("so " + fits, "takes 513 tokens, and the limit is 512"), (" \u200b", "no tokens")):
            error = ask(passage).json()["error"]
            assert error["code"] == 400
            assert cause in error["message"]
