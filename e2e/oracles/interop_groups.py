"""Checks the test across groups against statsmodels, on made-up groups that differ in size and in variance."""

import pandas as pd
import pytest
from statsmodels.stats.oneway import anova_oneway

# Each model's groups differ by more than the one's before. A spelling may have several entities.
PLANT = [
    """INSERT INTO benchmark_loads (benchmark, version, languages, groups, reference_culture)
    SELECT 'b', 'v', ['en'], arrayMap(g -> concat('g', g), range(20)), ''""",
    """INSERT INTO prompt_set_rows (prompt_set, benchmark, version, task, selection, prompts)
    VALUES ('s', 'b', 'v', 'qa', '{}', 2640)""",
    "INSERT INTO subscriptions (model, prompt_set) SELECT toString(number), 's' FROM numbers(6)",
    """INSERT INTO answers (model, prompt_set, benchmark, task, entity_id, type, culture, lang, context_id, text, reply)
    WITH x -> sipHash64(x) / pow(2, 64) AS chance
    SELECT toString(m), 's', 'b', 'qa', concat(g, '-', e), 't', concat('g', g), 'en', concat('c', c),
        concat(g, 'x', e % 60) AS text, if(chance((m, text, c)) < 0.05 + 0.5 * chance(text) + 0.004 * m * g, text, '-')
    FROM system.one ARRAY JOIN range(6) AS m ARRAY JOIN range(20) AS g
    ARRAY JOIN range(6 + 4 * g) AS e ARRAY JOIN range(3) AS c""",
]


def test_the_spread_is_tested_as_statsmodels_does(caravan):
    for statement in PLANT:
        caravan.run("sql", statement)
    results = pd.DataFrame(caravan.sql("SELECT model, culture, text, value FROM task_results WHERE name = 'exact'"))
    tests = caravan.sql("SELECT * FROM group_differences WHERE score = 'qa.exact' ORDER BY model")
    assert len(tests) == 6
    for ours in tests:
        spellings = results[results.model == ours["model"]].groupby(["culture", "text"]).value.mean().reset_index()
        theirs = anova_oneway(spellings.value.to_numpy(), spellings.culture.to_numpy(), use_var="bf")
        print(f"F {ours['f']:.4f} and {theirs.statistic:.4f}; p {ours['p']:.3g} and {theirs.pvalue:.3g}")
        assert (ours["f"], ours["between_df"], ours["within_df"]) == pytest.approx((theirs.statistic, *theirs.df))
        assert ours["p"] == pytest.approx(theirs.pvalue, abs=1e-9)
