"""Whole statements against lm-pub-quiz, and the scores that BEAR's authors published. `make interop` runs it."""

import pytest
from bear import GPT2, check_published_scores, load_bear, published_facts
from lm_pub_quiz import Evaluator


@pytest.mark.parametrize(
    ("model", "kind"), [(GPT2, "CLM"), ("google-bert/bert-base-cased", "MLM"), ("FacebookAI/roberta-base", "MLM")]
)
def test_scores_equal_those_of_lm_pub_quiz(caravan, model, kind):
    # One of these relations has a template that starts with its answer, which is in lower case.
    metadata = load_bear(caravan, ["P30", "P412"], facts=2)
    caravan.run("probe", "--model", model, "--task", "facts")
    rows = caravan.sql("""SELECT type, text, toUInt8(extra['template']) AS template, groupArray(choice) AS choices,
        groupArray(logprob) AS logprobs FROM choice_scores JOIN extra_columns ON id = context_id GROUP BY ALL""")
    assert len(rows) == 12
    evaluator = Evaluator.from_model(model, model_type=kind)
    for row in rows:
        template = metadata[row["type"]]["templates"][row["template"] - 1]
        theirs = evaluator.score_answers(
            template=template, answers=row["choices"], subject=row["text"], reduction="sum", batch_size=64
        )
        assert row["logprobs"] == pytest.approx(theirs, abs=1e-3)


def test_gpt2_gives_all_the_published_scores(caravan):
    facts = published_facts()
    assert (check_published_scores(caravan, sorted({fact["relation"] for fact in facts})), len(facts)) == (523, 3864)
