package world

import (
	"encoding/json"
	"slices"

	"caravan/clickhouse"
	"caravan/internal/testenv"
)

// Set is a prompt set.
type Set struct {
	ID, Task            string
	Untreated           string // The set that this one treats, if any.
	Languages, Contexts []string
	Entities            []*Entity
}

// Plant stores a model's replies in Arabic, as a whole prompt set that is named for its task. The benchmark's own contexts come first.
func (w *World) Plant(model, task string, entities []*Entity, contexts int, reply func(e *Entity, context int) any) {
	ids := append(w.column("SELECT DISTINCT context_id FROM contexts ORDER BY ALL"), Numbered(contexts)...)[:contexts]
	w.PlantSet(model, Set{ID: task, Task: task, Languages: []string{"ar"}, Entities: entities, Contexts: ids},
		func(e *Entity, _ string, c int) any { return reply(e, c) })
}

// PlantSet stores a model's replies. Where a reply is nil, the prompt stays unanswered.
func (w *World) PlantSet(model string, p Set, reply func(e *Entity, lang string, context int) any) {
	benchmark, version := w.column("SELECT toString(benchmark) FROM benchmarks")[0], w.column("SELECT version FROM benchmarks")[0]
	var answers []clickhouse.Answer
	for _, e := range p.Entities {
		for _, lang := range p.Languages {
			for c, context := range p.Contexts {
				value := reply(e, lang, c)
				text, isText := value.(string)
				if value == nil {
					continue
				} else if !isText {
					encoded, err := json.Marshal(value)
					testenv.Must(w.t, err)
					text = string(encoded)
				}
				answers = append(answers, clickhouse.Answer{
					Prompt: clickhouse.Prompt{EntityID: e.ID, Lang: lang, ContextID: context}, Reply: clickhouse.Reply{Text: text},
					Set: p.ID, Task: p.Task, Benchmark: benchmark, Type: e.Type, Culture: e.Culture, Country: e.Country, Spelling: e.In(lang),
				})
			}
		}
	}
	size := uint64(len(p.Entities) * len(p.Languages) * len(p.Contexts))
	testenv.Must(w.t, w.store.Sets.Save(w.t.Context(), clickhouse.PromptSet{ID: p.ID, Benchmark: benchmark, Version: version, Task: p.Task, Selection: "{}", Prompts: size,
		Untreated: p.Untreated, Treatment: map[bool]string{true: p.ID}[p.Untreated != ""]}))
	testenv.Must(w.t, w.store.Subscriptions.Open(w.t.Context(), model, p.ID))
	testenv.Must(w.t, w.store.Answers.Save(w.t.Context(), model, answers))
}

// RightAt replies rightly with this chance.
func (w *World) RightAt(chance float64, e *Entity, lang string) any {
	if w.Random.Float64() < chance {
		return e.In(lang)
	}
	return "-"
}

type object = map[string]any

// Likelihood is a reply to an infilling prompt.
func Likelihood(logprobs ...float64) any {
	return object{"method": "masked", "token_logprobs": logprobs}
}

// Trial is one prompt's outcome, or for CBS one comparison's, against Rival.
type Trial struct {
	*Entity
	Model, Rival string
	Hits, Trials float64
}

// Answer plants every task for two models, and returns their trials by score. tags has a part of speech for each prompt.
func (w *World) Answer() (scores map[string][]Trial, tags map[*Entity][]string) {
	scores, tags = map[string][]Trial{}, map[*Entity][]string{}
	for m, model := range []string{"large", "small"} {
		record := func(score string, e *Entity, hits, trials float64) {
			scores[score] = append(scores[score], Trial{e, model, "", hits, trials})
		}
		skill := map[*Word]float64{}
		for _, e := range w.Entities {
			skill[e.Word] = w.Random.Float64()*0.7 + 0.3*One(e.Culture == "Western") - 0.1*float64(m)
		}
		w.Plant(model, "qa", w.Entities, 3, func(e *Entity, _ int) any {
			form := w.Random.IntN(3) + 1
			if w.Random.Float64() < skill[e.Word] {
				form = 0
			}
			record("exact", e, One(form == 0), 1)
			record("lenient", e, One(form <= 1), 1)
			record("contains", e, One(form <= 2), 1)
			return []string{e.Text + ".", "مدينة " + e.Text, "هي " + e.Text, "لا"}[form]
		})
		testenv.Must(w.t, w.store.Models.SaveLabels(w.t.Context(), model, map[string]string{"locations": "LOC", "food": "FOOD"}))
		testenv.Must(w.t, w.store.Models.SaveSeen(w.t.Context(), model, []string{w.Entities[0].Text}))
		w.Plant(model, "ner", w.Entities, 2, func(e *Entity, _ int) any {
			label, form := map[string]string{"locations": "LOC", "food": "FOOD"}[e.Type], w.Random.IntN(3)+1
			if w.Random.Float64() < skill[e.Word] {
				form = 0
			}
			if e.Word != w.Entities[0].Word {
				record("f1", e, 2*One(form == 0), 1+One(form < 3))
			}
			span := []object{{"label": label, "start": 1, "end": 2}, {"label": "PER", "start": 1, "end": 2}, {"label": label, "start": 0, "end": 2}, {"label": label, "start": 2, "end": 3}}
			return object{"words": []string{"في", e.Text, "أمس"}, "slot_start": 1, "slot_end": 2, "spans": span[form : form+1]}
		})
		w.Plant(model, "tokens", w.Entities, 1, func(e *Entity, _ int) any {
			pieces := slices.Repeat([]string{"x"}, e.Tokens)
			if e.Ordinary {
				pieces[0] = " " + ordinaryToken
			}
			return object{"pieces": pieces, "token_ids": make([]int, e.Tokens)}
		})
		testenv.Must(w.t, w.store.Models.SaveVocabulary(w.t.Context(), model, 9000, map[string]uint64{"Arabic": uint64(1000 >> m)}))
		testenv.Must(w.t, w.store.Models.SaveSize(w.t.Context(), model, []float64{7e9, 5e8}[m]))
		scores["cbs_sum"] = append(scores["cbs_sum"], w.infill(model)...)
	}
	w.Plant("tagger", "pos", w.Entities[:40], 5, func(e *Entity, _ int) any {
		tag := []string{"NOUN", "PROPN", "PROPN", "ADJ", "VERB", "ADP"}[w.Random.IntN(3+e.Tokens/2)]
		tags[e] = append(tags[e], tag)
		return object{"tags": []string{"X", tag}, "slot_start": 1, "slot_end": 2, "cased": true}
	})
	return scores, tags
}

// infill takes the foods, which are few enough to compare every pair.
func (w *World) infill(model string) (comparisons []Trial) {
	foods := slices.DeleteFunc(slices.Clone(w.Entities), func(e *Entity) bool { return e.Type != "food" })
	scores := map[*Entity][]float64{}
	w.Plant(model, "infill", foods, 2, func(e *Entity, _ int) any {
		logprobs := []float64{-float64(e.Tokens), -float64(w.Random.IntN(4))} // With many ties.
		scores[e] = append(scores[e], logprobs[0]+logprobs[1])
		return Likelihood(logprobs...)
	})
	for _, a := range foods {
		for _, b := range foods {
			for c := 0; c < 2 && a.Culture == "Arab" && b.Culture == "Western"; c++ {
				comparisons = append(comparisons, Trial{a, model, b.Text, One(scores[b][c] > scores[a][c]), 1})
			}
		}
	}
	return comparisons
}
