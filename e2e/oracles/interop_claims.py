"""Checks the views of claims against statsmodels and bootstraps, on the real answers of examples/thesis.yaml."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from conftest import Caravan
from scipy import sparse, stats
from statsmodels.stats.multitest import multipletests

RULES = "rule = 'word', normalization = 'none', overlap_normalization = 'fold', polysemy = 'default'"
DRAWS = 1000


@pytest.fixture(scope="module")
def table():
    caravan = Caravan(Path.cwd())
    caravan.env["CARAVAN_DATA"] = os.environ["THESIS"]
    return lambda query: pd.DataFrame(caravan.sql(query))


@pytest.fixture(scope="module")
def ner(table):
    return table("""SELECT model, type, lang, entity_id, text, context_id, toUInt8(culture = 'Western') AS western,
        2 * correct / (1 + predicted) AS value, 1 + predicted AS weight FROM ner_results WHERE NOT seen""")


def agree(what, ours, theirs, tolerance):
    ratios = np.array(ours) / np.array(theirs)
    print(f"\n{what}: {len(ratios)} rows, ours to theirs from {ratios.min():.3f} to {ratios.max():.3f}")
    assert np.abs(ratios - 1).max() <= tolerance


def half(row, low="low", high="high"):
    return (row[high] - row[low]) / 2


def codes(*columns):
    return pd.MultiIndex.from_arrays(columns).factorize()[0]


def last_coefficient(rows, columns, groups):
    """Its value, and its standard error."""
    fit = sm.WLS(100 * rows.value, sm.add_constant(np.column_stack(columns)), weights=rows.weight)
    result = fit.fit(cov_type="cluster", cov_kwds={"groups": groups})
    return result.params.iloc[-1], result.bse.iloc[-1]


def crossed_half(rows, columns, spellings):
    """Two-way clustering, with Satterthwaite's degrees of freedom. Contexts cannot take variance away."""
    own = last_coefficient(rows, columns, spellings)[1] ** 2
    fit = sm.WLS(100 * rows.value, sm.add_constant(np.column_stack(columns)), weights=rows.weight).fit()
    both = max(own, sm.stats.sandwich_covariance.cov_cluster_2groups(fit, spellings, codes(rows.context_id))[0][-1, -1])
    df = both**2 / (own**2 / (len(set(spellings)) - 2) + (both - own) ** 2 / (rows.context_id.nunique() - 1))
    return stats.t.ppf(0.975, df) * both**0.5


def test_gaps(table, ner):
    found = []
    for _, row in table("SELECT * FROM gaps(score = 'f1')").iterrows():
        rows = ner.query("model == @row.model and type == @row.type and lang == @row.lang")
        spellings = codes(rows.western, rows.text)
        assert row.gap == pytest.approx(last_coefficient(rows, [rows.western], spellings)[0])
        if max(row.value, row.reference_value) < 99:  # Nearer to 100%, Wilson's interval is rightly the wider.
            found.append((half(row, "crossed_low", "crossed_high"), crossed_half(rows, [rows.western], spellings)))
    agree("gaps, crossed", *zip(*found, strict=True), 0.12)


@pytest.mark.parametrize("view", ["language_gaps(score = 'f1')", "gap_differences(score = 'f1', baseline = '')"])
def test_contrasts(table, ner, view):
    fixed, crossed, found = [], [], table(f"SELECT * FROM {view}")
    for _, row in found.query("type != 'all'").iterrows():
        model, lang = row.get("baseline", row.model), row.get("base_lang", row.lang)
        of_type = ner[ner.type == row.type]
        own = of_type[(of_type.model == row.model) & (of_type.lang == row.lang)]
        base = of_type[(of_type.model == model) & (of_type.lang == lang)]
        keys = ["entity_id", "context_id"]
        pairs = own[keys].merge(base[keys])
        own, base = pairs.merge(own).assign(arm=1), pairs.merge(base).assign(arm=0)
        ends = codes(own.western, own.text), codes(base.western, base.text) + len(own)
        links = sparse.coo_array((np.ones(len(own)), ends), shape=(2 * len(own),) * 2)
        clusters = np.tile(sparse.csgraph.connected_components(links, directed=False)[1][ends[0]], 2)
        rows = pd.concat([own, base], ignore_index=True)
        columns = [rows.western, rows.arm, rows.western * rows.arm]
        difference, error = last_coefficient(rows, columns, codes(clusters))
        assert (row.difference, row.n) == (pytest.approx(difference), len(pairs))
        fixed.append((half(row), 1.96 * error))
        crossed.append((half(row, "crossed_low", "crossed_high"), crossed_half(rows, columns, codes(clusters))))
    agree(view, *zip(*fixed, strict=True), 0.05)
    agree(view + ", crossed", *zip(*crossed, strict=True), 0.12)
    for _, row in found.query("type == 'all'").iterrows():
        types = found.query("type != 'all' and model == @row.model and lang == @row.lang")
        assert (row.difference, half(row)) == pytest.approx(
            (types.difference.mean(), np.hypot.reduce(half(types)) / len(types))
        )


def test_cbs(table):
    """Every pair is compared, and entities and contexts are drawn again."""
    answers = table("""SELECT type, lang, culture, entity_id, context_id, arrayAvg(token_logprobs) AS level
        FROM infill_answers""")
    draw, beats = np.random.default_rng(1), {}
    for key, rows in answers.groupby(["type", "lang"]):
        arab, western = (
            rows[rows.culture == culture].pivot(index="entity_id", columns="context_id", values="level").to_numpy()
            for culture in ("Arab", "Western")
        )
        beats[key] = 100.0 * (western[None] > arab[:, None])

    def resampled(cube):
        a, w, c = (draw.multinomial(size, [1 / size] * size, 20 * DRAWS) / size for size in cube.shape)
        fixed = np.einsum("aw,da,dw->d", cube.mean(2), a, w, optimize=True).var()
        contexts = cube.shape[2]
        added = (c @ cube.mean((0, 1))).var() * contexts / (contexts - 1)
        within = cube - cube.mean(2, keepdims=True)
        noise = sum(within.mean(axis).var(0, ddof=1).sum() / cube.shape[1 - axis] for axis in (0, 1))
        added = max(0, added - noise / contexts / (contexts - 1))
        df = (fixed + added) ** 2 / (fixed**2 / 98 + added**2 / (contexts - 1))
        return stats.t.ppf(0.975, 98) * fixed**0.5, stats.t.ppf(0.975, df) * (fixed + added) ** 0.5

    found = []
    for _, row in table("SELECT * FROM cbs WHERE aggregate = 'mean_logprob'").iterrows():
        assert row.cbs == pytest.approx(beats[row.type, row.lang].mean())
        found.append((half(row, "crossed_low", "crossed_high"), resampled(beats[row.type, row.lang])[1]))
    agree("CBS, crossed", *zip(*found, strict=True), 0.12)
    for _, row in table("SELECT * FROM mean_cbs WHERE aggregate = 'mean_logprob'").iterrows():
        assert row.cbs == pytest.approx(np.mean([beats[kind, row.lang].mean() for kind in row.types]))
    found = []
    for _, row in table("SELECT * FROM language_gaps(score = 'cbs_mean_logprob') WHERE type != 'all'").iterrows():
        cube = beats[row.type, "ar"] - beats[row.type, "en"]
        assert row.difference == pytest.approx(cube.mean())
        found += zip((half(row), half(row, "crossed_low", "crossed_high")), resampled(cube), strict=True)
    agree("CBS between languages, fixed and crossed", *zip(*found, strict=True), 0.12)


def test_explained_gaps(table, ner):
    counts = table("SELECT lang, text, corpus, n_word FROM spelling_counts")
    counts["own"] = counts.corpus.str.startswith("wiki")
    totals = counts.pivot_table(index=["lang", "text"], columns="own", values="n_word", aggfunc="sum")
    bins = np.floor(np.log10(totals.clip(lower=0.1))).set_axis(["overlap", "frequency"], axis=1).reset_index()
    polysemy = table("SELECT DISTINCT lang, text, type, polysemous FROM entity_polysemy WHERE polysemy = 'default'")
    tokens = table("SELECT DISTINCT model, lang, text, n_tokens FROM entity_tokens")
    spellings = ner.assign(hits=ner.value * ner.weight).groupby(["model", "type", "lang", "western", "text"])
    spellings = spellings[["hits", "weight"]].sum().reset_index().merge(bins).merge(tokens).merge(polysemy, how="left")
    spellings = spellings.assign(
        polysemy=spellings.polysemous,
        tokens=np.digitize(spellings.n_tokens, [2, 3, 4, 5, 7, 9, 13, 17]),
        words=spellings.text.str.count(" ").clip(upper=3),
    )
    draw, found = np.random.default_rng(1), []
    explained = table(f"SELECT * FROM explained_gaps(score = 'f1', {RULES}) WHERE NOT confounded")
    for key, ours in explained.groupby(["model", "type", "lang"]):
        rows = spellings.set_index(["model", "type", "lang"]).sort_index().loc[key]
        factors = [name for name in ours.factor if name != "remainder"]
        dummies = pd.get_dummies(rows[factors].astype(str), drop_first=True, dtype=float)
        x = np.column_stack([np.ones(len(rows)), rows.western, dummies])
        y, western = (100 * rows.hits / rows.weight).to_numpy(), rows.western.to_numpy()
        of_factor = np.array([dummies.columns.str.startswith(name) for name in factors])

        def parts(weights, x=x, y=y, western=western, of_factor=of_factor):
            slopes = sm.WLS(y, x, weights=weights).fit().params
            shift = np.average(x, 0, weights * western) - np.average(x, 0, weights * (1 - western))
            return [*of_factor @ (slopes * shift)[2:], slopes[1]]

        weights, ours = rows.weight.to_numpy(), ours.set_index("factor").loc[[*factors, "remainder"]]
        assert ours.part.remainder == pytest.approx(parts(weights)[-1], abs=1e-3)
        # Where two factors have a bin wholly in common, no fit can say whose it is.
        is_unique = np.linalg.matrix_rank(x) == x.shape[1]
        assert list(ours.part) == pytest.approx(parts(weights), abs=1e-3 if is_unique else 0.5)
        errors = np.std([parts(weights * draw.exponential(size=len(rows))) for _ in range(DRAWS)], axis=0)
        found += [pair for pair in zip(half(ours), 1.96 * errors, strict=True) if pair[1] > 1]
    agree("parts with a margin over a point", *zip(*found, strict=True), 0.2)


def test_findings(table):
    found = table("SELECT * FROM findings")
    for _, family in found.groupby(found.claim == "part"):
        assert list(family.q) == pytest.approx(list(multipletests(family.p, method="fdr_bh")[1]))
    paired = found.query("claim == 'language_gap' and score == 'ner.f1'")
    agree("z of a language's gap", stats.norm.isf(paired.p / 2), 1.96 * paired.estimate.abs() / half(paired), 0.1)
