package clickhouse_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"caravan/clickhouse"
	"caravan/internal/testenv"
	"caravan/internal/testenv/world"
)

func byModelAndType(t world.Trial) string { return key(t.Model, t.Type) }

func bin(n int) int { return len(fmt.Sprint(n)) - 1 - int(one(n == 0)) }

func tokenBin(t world.Trial) int { return min(t.Tokens, 5) }

func place(t world.Trial) string { return strings.Replace(t.Country, "UAE", "United Arab Emirates", 1) }

func TestViewsAgreeWithPlainLoops(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, map[string]int{"locations": 300, "food": 45})
	scores, tags := w.Answer()
	w.expect("SELECT min(sealed) FROM probes", "1")
	w.refresh()
	w.checkGaps(scores)

	w.expect("SELECT type, culture, entities FROM composition ORDER BY ALL",
		"food | Arab | 45", "food | Western | 45", "locations | Arab | 300", "locations | Western | 300")
	for _, c := range [][3]string{{"exact", "word", "default"}, {"f1", "clitic", "exact"}, {"cbs_sum", "substring", "any"}} {
		w.checkCauses(scores[c[0]], c[0], c[1], c[2])
		w.checkTop(scores[c[0]], c[0], c[1], c[2])
		w.checkDifferences(scores[c[0]], c[0])
	}
	w.cells("bin", "by_frequency(score = 'exact', rule = 'documents', normalization = 'none')", scores["exact"], func(t world.Trial) any { return bin(t.Counts["documents"]) })
	w.checkTop(scores["exact"], "exact", "documents", "default")
	w.checkPooling(scores["exact"])
	w.checkMatching(scores["lenient"], "lenient")
	w.checkMatching(scores["f1"], "f1")
	w.checkRobustness(scores)
	w.checkPartsOfSpeech(tags)
	w.checkHardest(scores["exact"])

	t.Log("what was not counted is missing, and a misspelt parameter is an error")
	w.expect("SELECT count() FROM by_frequency(score = 'exact', rule = 'word', normalization = 'fold')", "0")
	w.expect("SELECT count() FROM by_overlap(score = 'exact', rule = 'documents', normalization = 'fold')", "0")
	err := w.store.Query(t.Context(), "SELECT * FROM by_frequency(score = 'exact', rule = 'words', normalization = 'none')",
		func([]clickhouse.Column) error { return nil }, func([]any) error { return nil })
	if err == nil || !strings.Contains(err.Error(), "words") {
		t.Errorf("the rule \"words\" gives %v", err)
	}
}

func (w *worldStudy) checkGaps(scores map[string][]world.Trial) {
	all := map[string][]float64{}
	for _, score := range []string{"exact", "lenient", "contains", "f1"} {
		want, means := map[string][]float64{}, map[string][]float64{}
		for name, group := range groupBy(scores[score], byModelAndType) {
			sides := groupBy(group, isArab)
			ours, theirs := estimate(sides[true]), estimate(sides[false])
			want[name] = slices.Concat(ours, theirs, newcombe(theirs, ours), []float64{float64(len(sides[true])), float64(len(sides[false]))})
			if score != "f1" {
				all[key(name, score)] = want[name]
			}
		}
		const columns = "%s, low, high, reference_%[1]s, reference_low, reference_high, gap, gap_low, gap_high, n, reference_n"
		if w.agrees("model, type", fmt.Sprintf(columns, "value"), "gaps(score = '"+score+"')", want); score == "f1" {
			w.agrees("model, type", fmt.Sprintf(columns, "f1"), "ner_f1", want)
		} else if score == "contains" {
			w.agrees("model, type, score", fmt.Sprintf(columns, "accuracy"), "qa_gap", all)
		}
		for _, model := range []string{"large", "small"} {
			a, b := want[model+" food"][6:], want[model+" locations"][6:]
			mean := (a[0] + b[0]) / 2
			means[model] = []float64{mean, mean - math.Hypot(a[0]-a[1], b[0]-b[1])/2, mean + math.Hypot(a[2]-a[0], b[2]-b[0])/2}
		}
		w.agrees("model", "gap, gap_low, gap_high", "mean_gaps(score = '"+score+"')", means)
	}
	types, entities := map[string][]float64{}, map[string][]float64{}
	for name, group := range groupBy(scores["cbs_sum"], byModelAndType) {
		types[name] = append(estimate(group), float64(len(group)))
	}
	for name, group := range groupBy(scores["cbs_sum"], func(t world.Trial) string { return key(t.Model, t.ID) }) {
		entities[name] = []float64{100 * share(group), float64(len(group))}
	}
	w.agrees("model, type", "cbs, low, high, n", "cbs WHERE aggregate = 'sum'", types)
	w.agrees("model, entity_id", "cbs, n", "cbs_by_entity WHERE aggregate = 'sum'", entities)
}

func (w *worldStudy) checkCauses(trials []world.Trial, score, rule, polysemy string) {
	view := strings.NewReplacer("$s", "score = '"+score+"'", "$r", "rule = '"+rule+"'", "$p", "polysemy = '"+polysemy+"'").Replace
	w.cells("bin", view("by_frequency($s, $r, normalization = 'none')"), trials, func(t world.Trial) any { return bin(t.Counts[rule]) })
	w.cells("bin, toString(corpora)", view("by_overlap($s, $r, normalization = 'fold')"), trials, func(t world.Trial) any { return key(bin(t.Overlap), "['fa','ur']") })
	w.cells("polysemous", view("by_polysemy($s, $p)"), trials, func(t world.Trial) any { return one(t.IsPolysemous(t.Type, polysemy)) })
	w.cells("tokens, polysemous", view("by_tokens($s, $p)"), trials, func(t world.Trial) any {
		return key(tokenBin(t), one((t.Tokens > 1 && t.Ordinary) || (t.Tokens == 1 && t.IsPolysemous(t.Type, polysemy))))
	})
	w.cells("script_tokens", view("by_vocabulary($s)"), only(trials, func(t world.Trial) bool { return t.Tokens == 1 }),
		func(t world.Trial) any { return map[string]int{"large": 1000, "small": 500}[t.Model] })
	want := map[string][]float64{}
	for _, e := range w.Entities {
		want[e.ID] = []float64{one(e.IsPolysemous(e.Type, polysemy))}
	}
	w.agrees("entity_id", "polysemous", view("entity_polysemy WHERE $p"), want)
}

func (w *worldStudy) checkPooling(trials []world.Trial) {
	w.exec("INSERT INTO type_pools (type, pool) VALUES ('locations', 'food and beverage')")
	w.refresh()
	pooled := slices.Clone(trials)
	for i, t := range pooled {
		e := *t.Entity
		e.Type, pooled[i].Entity = "food and beverage", &e
	}
	w.cells("bin", "by_pooled_frequency(score = 'exact', rule = 'word', normalization = 'none')", pooled, func(t world.Trial) any { return bin(t.Counts["word"]) })
}

func (w *worldStudy) checkTop(trials []world.Trial, score, rule, polysemy string) {
	const top = 12
	ranked := slices.SortedFunc(slices.Values(w.Entities), func(a, b *world.Entity) int { return cmp.Or(b.Counts[rule]-a.Counts[rule], cmp.Compare(a.ID, b.ID)) })
	taken, isTop := map[string][]*world.Word{}, map[*world.Entity]bool{}
	for _, e := range ranked {
		where := key(e.Type, place(world.Trial{Entity: e}))
		if e.Counts[rule] > 0 && len(taken[where]) < top && !slices.Contains(taken[where], e.Word) {
			taken[where] = append(taken[where], e.Word)
		}
		isTop[e] = slices.Contains(taken[where], e.Word)
	}
	trials = only(trials, func(t world.Trial) bool { return isTop[t.Entity] })
	parameters := fmt.Sprintf("(score = '%s', rule = '%s', normalization = 'none', polysemy = '%s', top = %d)", score, rule, polysemy, top)
	w.cells("polysemous, parameters / 1e8", "by_model_size"+parameters, trials, func(t world.Trial) any {
		return key(one(t.IsPolysemous(t.Type, polysemy)), map[string]int{"large": 70, "small": 5}[t.Model])
	})
	want := map[string][]float64{}
	for name, group := range groupBy(trials, func(t world.Trial) string {
		return key(t.Model, t.Type, place(t), map[string]string{"Syria": "Aramaic and Canaanite", "United Arab Emirates": "North Arabian"}[place(t)])
	}) {
		flagged := groupBy(only(group, func(t world.Trial) bool { return t.IsPolysemous(t.Type, polysemy) }), bySpelling)
		want[name] = append(estimate(group), 100*float64(len(flagged))/float64(len(groupBy(group, bySpelling))))
	}
	w.agrees("model, type, country, family", "value, low, high, polysemous_share", "by_country"+parameters, want)
}

func (w *worldStudy) checkDifferences(trials []world.Trial, score string) {
	want := map[string][]float64{}
	for name, group := range groupBy(trials, func(t world.Trial) string { return key(t.Type, t.Culture) }) {
		models := groupBy(group, func(t world.Trial) string { return t.Model })
		variance, fewest := 0., math.Inf(1)
		for _, cluster := range []func(world.Trial) string{bySpelling, func(t world.Trial) string { return t.Rival }}[:1+int(one(group[0].Rival != ""))] {
			residuals := map[string]float64{}
			for model, sign := range map[string]float64{"small": 1, "large": -1} {
				hits, all := totals(models[model])
				for _, t := range models[model] {
					residuals[cluster(t)] += sign * (t.Hits - hits/all*t.Trials) / all
				}
			}
			_, clusters := spread(models["small"], cluster)
			for _, r := range residuals {
				variance += r * r * clusters / (clusters - 1)
			}
			fewest = min(fewest, clusters)
		}
		d, margin := 100*(share(models["small"])-share(models["large"])), 100*student(fewest)*math.Sqrt(variance)
		want[name] = []float64{d, d - margin, d + margin}
	}
	w.agrees("type, culture", "difference, low, high", "model_differences(score = '"+score+"', baseline = 'large')", want)
}

const traitRules = "rule = 'word', normalization = 'none', overlap_normalization = 'fold', polysemy = 'default')"

func (w *worldStudy) checkMatching(trials []world.Trial, score string) {
	strata := map[string]func(world.Trial) string{
		"nothing":   func(world.Trial) string { return "" },
		"frequency": func(t world.Trial) string { return key(bin(t.Counts["word"])) },
		"polysemy":  func(t world.Trial) string { return key(t.IsPolysemous(t.Type, "default")) },
		"overlap":   func(t world.Trial) string { return key(bin(t.Overlap)) },
		"tokens":    func(t world.Trial) string { return key(tokenBin(t)) },
	}
	strata["all"] = func(t world.Trial) string {
		return key(strata["frequency"](t), strata["polysemy"](t), strata["overlap"](t), strata["tokens"](t))
	}
	want := map[string][]float64{}
	for name, group := range groupBy(trials, byModelAndType) {
		for on, stratum := range strata {
			var ours, theirs []world.Trial
			var zeros, theirZeros float64
			for _, alike := range groupBy(group, stratum) {
				sides := groupBy(alike, isArab)
				if len(groupBy(sides[true], bySpelling)) < 5 || len(groupBy(sides[false], bySpelling)) < 5 {
					continue
				}
				weight := float64(len(sides[true])) / float64(len(sides[false]))
				for _, t := range alike {
					if isArab(t) {
						ours, zeros = append(ours, t), zeros+one(t.Counts["word"] == 0)
					} else {
						t.Hits, t.Trials = weight*t.Hits, weight*t.Trials
						theirs, theirZeros = append(theirs, t), theirZeros+weight*one(t.Counts["word"] == 0)
					}
				}
			}
			n := float64(len(ours))
			_, effective := spread(theirs, bySpelling)
			want[key(name, on)] = []float64{100 * (share(theirs) - share(ours)), n, 100 * n / float64(len(only(group, isArab))), effective, 100 * zeros / n, 100 * theirZeros / n}
		}
	}
	w.agrees("model, type, matched_on", "gap, n, share_matched, reference_effective_n, zero_share, reference_zero_share", "matched_gaps(score = '"+score+"', "+traitRules, want)
	w.expect("SELECT count(), max(abs(m.gap_low - g.gap_low) + abs(m.gap_high - g.gap_high)) < 1e-6 FROM matched_gaps(score = '"+score+"', "+traitRules+
		" AS m INNER JOIN gaps(score = '"+score+"') AS g USING (model, type) WHERE matched_on = 'nothing'", "4 | 1")
}

func (w *worldStudy) checkRobustness(scores map[string][]world.Trial) {
	merged := slices.Clone(scores["exact"])
	for i, t := range merged {
		sharing := float64(len(slices.DeleteFunc(slices.Clone(w.Entities), func(e *world.Entity) bool { return e.Word != t.Word })))
		merged[i].Hits, merged[i].Trials = t.Hits/sharing, t.Trials/sharing
	}
	words, want := w.number("SELECT words FROM corpora WHERE corpus = 'own'"), map[string][]float64{}
	check := func(finding, variant string, trials []world.Trial, in func(world.Trial) bool) {
		if finding != "gap" {
			trials = only(trials, isArab)
		}
		for name, group := range groupBy(trials, byModelAndType) {
			sides := groupBy(group, in)
			d := newcombe(estimate(sides[false]), estimate(sides[true]))
			verdict, given := one(d[1] > 0)-one(d[2] < 0), want[key(name, finding, "as given")]
			want[key(name, finding, variant)] = append(d, verdict, one(given == nil || given[3] == verdict))
		}
	}
	frequent := func(rule string) func(world.Trial) bool {
		return func(t world.Trial) bool { return float64(t.Counts[rule])/words >= 10e-6 }
	}
	polysemous := func(rule string) func(world.Trial) bool {
		return func(t world.Trial) bool { return t.IsPolysemous(t.Type, rule) }
	}
	overlapping := func(t world.Trial) bool { return t.Overlap > 0 }
	for finding, in := range map[string]func(world.Trial) bool{
		"gap": isArab, "frequency": frequent("word"), "polysemy": polysemous("default"), "overlap": overlapping, "tokens": func(t world.Trial) bool { return t.Tokens == 1 },
	} {
		check(finding, "as given", scores["exact"], in)
		check(finding, "spellings merged", merged, in)
		check(finding, "score = lenient", scores["lenient"], in)
		check(finding, "score = contains", scores["contains"], in)
	}
	for i, rule := range []string{"clitic", "substring"} {
		check("frequency", "rule = "+rule, scores["exact"], frequent(rule))
		check("overlap", "rule = "+rule, scores["exact"], overlapping)
		check("polysemy", "polysemy = "+[]string{"exact", "any"}[i], scores["exact"], polysemous([]string{"exact", "any"}[i]))
	}
	check("frequency", "rule = documents", scores["exact"], frequent("documents")) // The other languages have none.
	w.agrees("model, type, finding, variant", "difference, low, high, verdict, holds", "robustness(score = 'exact', "+traitRules, want)
}

func (w *worldStudy) checkPartsOfSpeech(tags map[*world.Entity][]string) {
	want, entropy := map[string][]float64{}, 0.
	for pos, members := range map[string][]string{"noun": {"NOUN", "PROPN"}, "adjective": {"ADJ"}, "verb": {"VERB"}, "other": {"ADP"}} {
		var trials []world.Trial
		for e, taken := range tags {
			for _, tag := range taken {
				trials = append(trials, world.Trial{Entity: e, Hits: one(slices.Contains(members, tag)), Trials: 1})
			}
		}
		want[pos], entropy = estimate(trials), entropy-share(trials)*math.Log2(share(trials))
	}
	for pos := range want {
		want[pos] = append(want[pos], 100*entropy, 1)
	}
	w.agrees("pos", "value, low, high, 100 * entropy, entropy_low < entropy AND entropy < entropy_high", "by_part_of_speech", want)
}

func (w *worldStudy) checkHardest(trials []world.Trial) {
	worst := slices.SortedFunc(maps.Values(groupBy(only(trials, func(t world.Trial) bool { return t.Model == "large" }), func(t world.Trial) string { return t.ID })),
		func(a, b []world.Trial) int {
			return cmp.Or(cmp.Compare(share(a), share(b)), cmp.Compare(a[0].ID, b[0].ID))
		})
	want := map[string][]float64{}
	for _, group := range worst[:150] {
		e := group[0]
		want[e.ID] = []float64{100 * share(group), float64(e.Counts["clitic"]), float64(e.Tokens), one(e.IsPolysemous(e.Type, "any")), 1}
	}
	w.agrees("entity_id", "value, occurrences['own'], n_tokens, polysemous, replies[1] != text || '.'",
		"hardest_entities(score = 'exact', rule = 'clitic', normalization = 'none', polysemy = 'any', top = 150) WHERE model = 'large'", want)
}
