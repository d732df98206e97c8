package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"caravan/clickhouse"
	"caravan/internal/testenv"
)

func groupBy[K comparable](trials []trial, key func(trial) K) map[K][]trial {
	groups := map[K][]trial{}
	for _, t := range trials {
		groups[key(t)] = append(groups[key(t)], t)
	}
	return groups
}

func only(trials []trial, keep func(trial) bool) []trial { return groupBy(trials, keep)[true] }

func totals(trials []trial) (hits, n float64) {
	for _, t := range trials {
		hits, n = hits+t.hits, n+t.trials
	}
	return hits, n
}

func share(trials []trial) float64 {
	hits, n := totals(trials)
	return hits / n
}

func bySpelling(t trial) string { return t.text }

func isArab(t trial) bool { return t.culture == "Arab" }

// spread returns the clustered variance of the trials' share, and Kish's number of clusters.
func spread(trials []trial, cluster func(trial) string) (variance, clusters float64) {
	_, all := totals(trials)
	p, squares := share(trials), 0.
	for _, group := range groupBy(trials, cluster) {
		hits, n := totals(group)
		variance, squares = variance+(hits-p*n)*(hits-p*n)/(all*all), squares+n*n
	}
	clusters = all * all / squares
	return variance * clusters / (clusters - 1), clusters
}

func student(clusters float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: clusters - 1}.Quantile(0.975)
}

// estimate returns value, low and high. The bounds are the roots of Wilson's quadratic; with few clusters they are NaN, and go unchecked.
func estimate(trials []trial) []float64 {
	p := share(trials)
	variance, clusters := spread(trials, bySpelling)
	if trials[0].rival != "" {
		more, rivals := spread(trials, func(t trial) string { return t.rival })
		variance, clusters = variance+more, min(clusters, rivals)
	}
	if clusters < 3 {
		return []float64{100 * p, math.NaN(), math.NaN()}
	}
	size := clusters
	if _, n := totals(trials); variance > 1e-12 {
		size = min(n, p*(1-p)/variance)
	}
	k := math.Pow(student(clusters), 2) / size
	a, b, c := 1+k, -2*p-k, p*p
	root := math.Sqrt(b*b - 4*a*c)
	return []float64{100 * p, 100 * (-b - root) / (2 * a), 100 * (-b + root) / (2 * a)}
}

func newcombe(x, y []float64) []float64 {
	d := x[0] - y[0]
	return []float64{d, d - math.Hypot(x[0]-x[1], y[2]-y[0]), d + math.Hypot(x[2]-x[0], y[0]-y[1])}
}

func key(parts ...any) string { return strings.TrimSuffix(fmt.Sprintln(parts...), "\n") }

// agrees compares a result with what is wanted. keys and numbers are lists of columns.
func (w *world) agrees(keys, numbers, from string, want map[string][]float64) {
	w.Helper()
	got := map[string][]float64{}
	query := fmt.Sprintf("SELECT concat_ws(' ', %s), arrayMap(x -> ifNull(x, nan), CAST([%s] AS Array(Nullable(Float64)))) FROM %s",
		keys, "toFloat64("+strings.ReplaceAll(numbers, ", ", "), toFloat64(")+")", from)
	err := w.db.Query(w.Context(), query, func([]clickhouse.Column) error { return nil }, func(row []any) error {
		name := fmt.Sprint(reflect.Indirect(reflect.ValueOf(row[0])))
		if got[name] != nil {
			return fmt.Errorf("two rows for %s", name)
		}
		got[name] = row[1].([]float64)
		return nil
	})
	if err != nil || len(got) != len(want) || len(want) == 0 {
		w.Errorf("%s: %v; rows %q, want %q", from, err, slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
		return
	}
	for name, values := range want {
		if !slices.EqualFunc(got[name], values, func(x, y float64) bool { return math.IsNaN(y) || math.Abs(x-y) < 0.04 }) {
			w.Errorf("%s, %s: %s are %.3f, want %.3f", from, name, numbers, got[name], values)
			return
		}
	}
}

// cells checks a view that has an estimate for each model, type, culture and further key.
func (w *world) cells(keys, from string, trials []trial, further func(trial) any) {
	w.Helper()
	want := map[string][]float64{}
	for name, group := range groupBy(trials, func(t trial) string { return key(t.model, t.kind, t.culture, further(t)) }) {
		spellings := len(groupBy(group, bySpelling))
		want[name] = append(estimate(group), float64(len(group)), float64(spellings), one(spellings < 10))
	}
	w.agrees("model, type, culture, "+keys, "value, low, high, n, spellings, thin", from, want)
}

func byModelAndType(t trial) string { return key(t.model, t.kind) }

func bin(n int) int { return len(fmt.Sprint(n)) - 1 - int(one(n == 0)) }

func tokenBin(t trial) int { return min(t.tokens, 5) }

func (t trial) place() string { return strings.Replace(t.country, "UAE", "United Arab Emirates", 1) }

func TestViews(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(newSite(t), map[string]int{"locations": 300, "food": 45})
	scores, tags := w.answer()
	w.checkGaps(scores)
	w.expect("SELECT sum(sealed) FROM probes", "0")
	testenv.Must(t, w.db.Refresh(t.Context()))
	w.expect("SELECT min(sealed) FROM probes", "1")
	w.checkGaps(scores)

	w.expect("SELECT type, culture, entities FROM composition ORDER BY ALL",
		"food | Arab | 45", "food | Western | 45", "locations | Arab | 300", "locations | Western | 300")
	for _, c := range [][3]string{{"exact", "word", "default"}, {"f1", "clitic", "exact"}, {"cbs_sum", "substring", "any"}} {
		w.checkCauses(scores[c[0]], c[0], c[1], c[2])
		w.checkTop(scores[c[0]], c[0], c[1], c[2])
		w.checkDifferences(scores[c[0]], c[0])
	}
	w.cells("bin", "by_frequency(score = 'exact', rule = 'documents', normalization = 'none')", scores["exact"], func(t trial) any { return bin(t.counts["documents"]) })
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
	w.fails("words", "sql", "SELECT * FROM by_frequency(score = 'exact', rule = 'words', normalization = 'none')")
	w.checkReport()
	w.checkPoints()
	w.checkManualsQueries()
}

func (w *world) checkGaps(scores map[string][]trial) {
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
	for name, group := range groupBy(scores["cbs_sum"], func(t trial) string { return key(t.model, t.id) }) {
		entities[name] = []float64{100 * share(group), float64(len(group))}
	}
	w.agrees("model, type", "cbs, low, high, n", "cbs WHERE aggregate = 'sum'", types)
	w.agrees("model, entity_id", "cbs, n", "cbs_by_entity WHERE aggregate = 'sum'", entities)
}

func (w *world) checkCauses(trials []trial, score, rule, polysemy string) {
	view := strings.NewReplacer("$s", "score = '"+score+"'", "$r", "rule = '"+rule+"'", "$p", "polysemy = '"+polysemy+"'").Replace
	w.cells("bin", view("by_frequency($s, $r, normalization = 'none')"), trials, func(t trial) any { return bin(t.counts[rule]) })
	w.cells("bin, toString(corpora)", view("by_overlap($s, $r, normalization = 'fold')"), trials, func(t trial) any { return key(bin(t.overlap), "['fa','ur']") })
	w.cells("polysemous", view("by_polysemy($s, $p)"), trials, func(t trial) any { return one(t.polysemous(t.kind, polysemy)) })
	w.cells("tokens, polysemous", view("by_tokens($s, $p)"), trials, func(t trial) any {
		return key(tokenBin(t), one((t.tokens > 1 && t.ordinary) || (t.tokens == 1 && t.polysemous(t.kind, polysemy))))
	})
	w.cells("script_tokens", view("by_vocabulary($s)"), only(trials, func(t trial) bool { return t.tokens == 1 }),
		func(t trial) any { return map[string]int{"large": 1000, "small": 500}[t.model] })
	want := map[string][]float64{}
	for _, e := range w.entities {
		want[e.id] = []float64{one(e.polysemous(e.kind, polysemy))}
	}
	w.agrees("entity_id", "polysemous", view("entity_polysemy WHERE $p"), want)
}

func (w *world) checkPooling(trials []trial) {
	w.sql("INSERT INTO type_pools (type, pool) VALUES ('locations', 'food and beverage')")
	pooled := slices.Clone(trials)
	for i, t := range pooled {
		e := *t.thing
		e.kind, pooled[i].thing = "food and beverage", &e
	}
	w.cells("bin", "by_pooled_frequency(score = 'exact', rule = 'word', normalization = 'none')", pooled, func(t trial) any { return bin(t.counts["word"]) })
}

func (w *world) checkTop(trials []trial, score, rule, polysemy string) {
	const top = 12
	ranked := slices.SortedFunc(slices.Values(w.entities), func(a, b *thing) int { return cmp.Or(b.counts[rule]-a.counts[rule], cmp.Compare(a.id, b.id)) })
	taken, isTop := map[string][]*word{}, map[*thing]bool{}
	for _, e := range ranked {
		place := key(e.kind, trial{thing: e}.place())
		if e.counts[rule] > 0 && len(taken[place]) < top && !slices.Contains(taken[place], e.word) {
			taken[place] = append(taken[place], e.word)
		}
		isTop[e] = slices.Contains(taken[place], e.word)
	}
	trials = only(trials, func(t trial) bool { return isTop[t.thing] })
	parameters := fmt.Sprintf("(score = '%s', rule = '%s', normalization = 'none', polysemy = '%s', top = %d)", score, rule, polysemy, top)
	w.cells("polysemous, parameters / 1e8", "by_model_size"+parameters, trials, func(t trial) any {
		return key(one(t.polysemous(t.kind, polysemy)), map[string]int{"large": 70, "small": 5}[t.model])
	})
	want := map[string][]float64{}
	for name, group := range groupBy(trials, func(t trial) string {
		return key(t.model, t.kind, t.place(), map[string]string{"Syria": "Aramaic and Canaanite", "United Arab Emirates": "North Arabian"}[t.place()])
	}) {
		flagged := groupBy(only(group, func(t trial) bool { return t.polysemous(t.kind, polysemy) }), bySpelling)
		want[name] = append(estimate(group), 100*float64(len(flagged))/float64(len(groupBy(group, bySpelling))))
	}
	w.agrees("model, type, country, family", "value, low, high, polysemous_share", "by_country"+parameters, want)
}

func (w *world) checkDifferences(trials []trial, score string) {
	want := map[string][]float64{}
	for name, group := range groupBy(trials, func(t trial) string { return key(t.kind, t.culture) }) {
		models := groupBy(group, func(t trial) string { return t.model })
		variance, fewest := 0., math.Inf(1)
		for _, cluster := range []func(trial) string{bySpelling, func(t trial) string { return t.rival }}[:1+int(one(group[0].rival != ""))] {
			residuals := map[string]float64{}
			for model, sign := range map[string]float64{"small": 1, "large": -1} {
				hits, all := totals(models[model])
				for _, t := range models[model] {
					residuals[cluster(t)] += sign * (t.hits - hits/all*t.trials) / all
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

func (w *world) checkMatching(trials []trial, score string) {
	strata := map[string]func(trial) string{
		"nothing":   func(trial) string { return "" },
		"frequency": func(t trial) string { return key(bin(t.counts["word"])) },
		"polysemy":  func(t trial) string { return key(t.polysemous(t.kind, "default")) },
		"overlap":   func(t trial) string { return key(bin(t.overlap)) },
		"tokens":    func(t trial) string { return key(tokenBin(t)) },
	}
	strata["all"] = func(t trial) string {
		return key(strata["frequency"](t), strata["polysemy"](t), strata["overlap"](t), strata["tokens"](t))
	}
	want := map[string][]float64{}
	for name, group := range groupBy(trials, byModelAndType) {
		for on, stratum := range strata {
			var ours, theirs []trial
			var zeros, theirZeros float64
			for _, alike := range groupBy(group, stratum) {
				sides := groupBy(alike, isArab)
				if len(groupBy(sides[true], bySpelling)) < 5 || len(groupBy(sides[false], bySpelling)) < 5 {
					continue
				}
				weight := float64(len(sides[true])) / float64(len(sides[false]))
				for _, t := range alike {
					if isArab(t) {
						ours, zeros = append(ours, t), zeros+one(t.counts["word"] == 0)
					} else {
						t.hits, t.trials = weight*t.hits, weight*t.trials
						theirs, theirZeros = append(theirs, t), theirZeros+weight*one(t.counts["word"] == 0)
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

func (w *world) checkRobustness(scores map[string][]trial) {
	merged := slices.Clone(scores["exact"])
	for i, t := range merged {
		sharing := float64(len(slices.DeleteFunc(slices.Clone(w.entities), func(e *thing) bool { return e.word != t.word })))
		merged[i].hits, merged[i].trials = t.hits/sharing, t.trials/sharing
	}
	words, want := w.number("SELECT words FROM corpora WHERE corpus = 'own'"), map[string][]float64{}
	check := func(finding, variant string, trials []trial, in func(trial) bool) {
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
	frequent := func(rule string) func(trial) bool {
		return func(t trial) bool { return float64(t.counts[rule])/words >= 10e-6 }
	}
	polysemous := func(rule string) func(trial) bool { return func(t trial) bool { return t.polysemous(t.kind, rule) } }
	overlapping := func(t trial) bool { return t.overlap > 0 }
	for finding, in := range map[string]func(trial) bool{
		"gap": isArab, "frequency": frequent("word"), "polysemy": polysemous("default"), "overlap": overlapping, "tokens": func(t trial) bool { return t.tokens == 1 },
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

func (w *world) checkPartsOfSpeech(tags map[*thing][]string) {
	want, entropy := map[string][]float64{}, 0.
	for pos, members := range map[string][]string{"noun": {"NOUN", "PROPN"}, "adjective": {"ADJ"}, "verb": {"VERB"}, "other": {"ADP"}} {
		var trials []trial
		for e, taken := range tags {
			for _, tag := range taken {
				trials = append(trials, trial{thing: e, hits: one(slices.Contains(members, tag)), trials: 1})
			}
		}
		want[pos], entropy = estimate(trials), entropy-share(trials)*math.Log2(share(trials))
	}
	for pos := range want {
		want[pos] = append(want[pos], 100*entropy, 1)
	}
	w.agrees("pos", "value, low, high, 100 * entropy, entropy_low < entropy AND entropy < entropy_high", "by_part_of_speech", want)
}

func (w *world) checkHardest(trials []trial) {
	worst := slices.SortedFunc(maps.Values(groupBy(only(trials, func(t trial) bool { return t.model == "large" }), func(t trial) string { return t.id })),
		func(a, b []trial) int { return cmp.Or(cmp.Compare(share(a), share(b)), cmp.Compare(a[0].id, b[0].id)) })
	want := map[string][]float64{}
	for _, group := range worst[:150] {
		e := group[0]
		want[e.id] = []float64{100 * share(group), float64(e.counts["clitic"]), float64(e.tokens), one(e.polysemous(e.kind, "any")), 1}
	}
	w.agrees("entity_id", "value, occurrences['own'], n_tokens, polysemous, replies[1] != text || '.'",
		"hardest_entities(score = 'exact', rule = 'clitic', normalization = 'none', polysemy = 'any', top = 150) WHERE model = 'large'", want)
}
