"""Facts, on real models."""

from bear import check_published_scores, published_facts
from conftest import long


@long
def test_gpt2_gives_the_published_scores_of_one_relation(caravan):
    right = check_published_scores(caravan, ["P105"])
    assert right == sum(f["chosen"] == f["answer"] for f in published_facts() if f["relation"] == "P105")


@long
def test_a_t5_model_infills_and_chooses_among_a_rows_own_choices(caravan):
    caravan.load()
    probe = ["probe", "--model", "google-t5/t5-small", "--lang", "en"]
    (caravan.folder / "own").mkdir()
    (caravan.folder / "own" / "entities.csv").write_text("""type,en,answer,options
city,Paris,France,"[""Japan"", ""France""]"
city,Berlin,Germany,"[""Germany"", ""Chile"", ""Kenya""]"
""")
    caravan.run("load", "own")
    (caravan.folder / "land.yaml").write_text("""name: land
ask: choose
prompt: "{entity} is the capital of {choice}, a country in Europe."
choices: "{options}"
answer: "{answer}"
scores: {right: reply = answer}""")
    caravan.run(*probe, "--benchmark", "own", "--task", "land.yaml")
    rows = caravan.sql(
        "SELECT method, count() AS n, sum(is_chosen AND is_right) AS right FROM choice_scores GROUP BY 1"
    )
    assert rows == [{"method": "sentinel", "n": 5, "right": 2}]
    caravan.run(*probe, "--benchmark", "b", "--task", "infill")
    assert caravan.sql("SELECT method, n > 0 AS has FROM cbs WHERE aggregate = 'sum'") == [
        {"method": "sentinel", "has": 1}
    ]
