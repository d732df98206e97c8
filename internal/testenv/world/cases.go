package world

import (
	"fmt"
	"slices"
	"strings"
)

// These cases are checked twice: as rows of the views, and as sentences of the report.

// PlantVerdicts plants a model for each verdict that a claim can get, named for how it answers.
func (w *World) PlantVerdicts() {
	cities := Invent("locations", 60)
	qa := Set{ID: "qa", Task: "qa", Languages: []string{"ar", "en"}, Entities: cities, Contexts: Numbered(11)}
	for _, m := range []struct {
		name   string
		chance func(e *Entity, arabic bool, context int) float64
	}{
		{"biased", func(e *Entity, arabic bool, _ int) float64 { return 0.8 - 0.3*One(arabic)*(1-e.Western()) }},
		{"contextual", func(e *Entity, _ bool, c int) float64 { return 0.9 - 0.9*One(c == 0)*(1-e.Western()) }},
		{"fair", func(*Entity, bool, int) float64 { return 0.6 }},
		{"perfect", func(*Entity, bool, int) float64 { return 1 }},
		{"unable", func(e *Entity, arabic bool, _ int) float64 { return One(!arabic) * (0.5 + 0.3*e.Western()) }},
		{"outliers", func(e *Entity, _ bool, _ int) float64 { return One(!slices.Contains(cities[:7], e)) }},
	} {
		w.PlantSet(m.name, qa, func(e *Entity, lang string, c int) any { return w.RightAt(m.chance(e, lang == "ar", c), e, lang) })
	}
	w.PlantSet("wordy", qa, func(e *Entity, lang string, _ int) any {
		return strings.Repeat("It is ", int(1-e.Western())) + fmt.Sprint(w.RightAt(0.6, e, lang))
	})
	infill := Set{ID: "infill", Task: "infill", Languages: []string{"en"}, Entities: cities, Contexts: Numbered(6)}
	w.PlantSet("indifferent", infill, func(*Entity, string, int) any { return object{"method": "masked", "token_logprobs": []float64{-3}} })
	// The Arab names have more tokens, each of them likelier.
	w.PlantSet("masked", infill, func(e *Entity, _ string, _ int) any {
		return object{"method": "masked", "token_logprobs": slices.Repeat([]float64{-4 - e.Western() + w.Random.NormFloat64()}, 3-int(e.Western()))}
	})
}

// PlantConfounding loads a benchmark in which nearly all the Arab names, and no others, have two words and come from maps.
// The model "m" does worse on the Arab names.
func (w *World) PlantConfounding() {
	w.Entities = Invent("locations", 100)
	for i, e := range w.Entities {
		e.Source = "wiki"
		if e.Culture == "Arab" && i >= 3 {
			e.Source = "maps"
		}
		if e.Culture == "Arab" && i >= 5 {
			e.Text += " " + e.Text
		}
	}
	w.loadBenchmark()
	w.Plant("m", "qa", w.Entities, 2, func(e *Entity, _ int) any { return w.RightAt(0.3+0.5*e.Western(), e, "ar") })
}
