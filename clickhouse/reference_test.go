package clickhouse_test

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"caravan/clickhouse"
	"caravan/internal/testenv/world"
)

// This file has the estimators of docs/methods.md as plain loops, and compares a view with what they give.

func groupBy[K comparable](trials []world.Trial, key func(world.Trial) K) map[K][]world.Trial {
	groups := map[K][]world.Trial{}
	for _, t := range trials {
		groups[key(t)] = append(groups[key(t)], t)
	}
	return groups
}

func only(trials []world.Trial, keep func(world.Trial) bool) []world.Trial {
	return groupBy(trials, keep)[true]
}

func totals(trials []world.Trial) (hits, n float64) {
	for _, t := range trials {
		hits, n = hits+t.Hits, n+t.Trials
	}
	return hits, n
}

func share(trials []world.Trial) float64 {
	hits, n := totals(trials)
	return hits / n
}

func bySpelling(t world.Trial) string { return t.Text }

func isArab(t world.Trial) bool { return t.Culture == "Arab" }

// spread returns the clustered variance of the trials' share, and Kish's number of clusters.
func spread(trials []world.Trial, cluster func(world.Trial) string) (variance, clusters float64) {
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
func estimate(trials []world.Trial) []float64 {
	p := share(trials)
	variance, clusters := spread(trials, bySpelling)
	if trials[0].Rival != "" {
		more, rivals := spread(trials, func(t world.Trial) string { return t.Rival })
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
func (w *worldStudy) agrees(keys, numbers, from string, want map[string][]float64) {
	w.Helper()
	got := map[string][]float64{}
	query := fmt.Sprintf("SELECT concat_ws(' ', %s), arrayMap(x -> ifNull(x, nan), CAST([%s] AS Array(Nullable(Float64)))) FROM %s",
		keys, "toFloat64("+strings.ReplaceAll(numbers, ", ", "), toFloat64(")+")", from)
	err := w.store.Query(w.Context(), query, func([]clickhouse.Column) error { return nil }, func(row []any) error {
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
func (w *worldStudy) cells(keys, from string, trials []world.Trial, further func(world.Trial) any) {
	w.Helper()
	want := map[string][]float64{}
	for name, group := range groupBy(trials, func(t world.Trial) string { return key(t.Model, t.Type, t.Culture, further(t)) }) {
		spellings := len(groupBy(group, bySpelling))
		want[name] = append(estimate(group), float64(len(group)), float64(spellings), one(spellings < 10))
	}
	w.agrees("model, type, culture, "+keys, "value, low, high, n, spellings, thin", from, want)
}
