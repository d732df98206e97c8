package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/testenv"
)

// world is a made-up study whose every fact is known, so that the views can be checked by plain loops.
// Its benchmark, corpora and lexicon go through the commands; its answers are planted.
type world struct {
	*site
	db       *clickhouse.Store
	random   *rand.Rand
	entities []*thing
}

// word is an Arabic spelling and what is true of it.
type word struct {
	text     string
	counts   map[string]int // By counting rule.
	overlap  int
	listed   string // Its part of speech in the lexicon, if it is there.
	article  bool   // The spelling has ال, and the lexicon lists it without.
	tokens   int
	ordinary bool // One of its several tokens is in the lexicon.
}

type thing struct {
	*word
	id, kind, culture, country, english string
}

func (w *word) polysemous(kind, rule string) bool {
	ordinary := w.listed == "ADJ" || (w.listed == "NOUN" && kind != "food")
	return map[string]bool{"default": ordinary, "exact": ordinary && !w.article, "any": w.listed != ""}[rule]
}

// Its letters start no proclitic, and all words are as long, so none occurs by accident.
func arabicWord(n int) string {
	letters, text := []rune("تجحدرزسصطعقمنه"), ""
	for range 4 {
		text, n = text+string(letters[n%len(letters)]), n/len(letters)
	}
	return text
}

const ordinaryToken, fillerWords = "شخشخ", 1_000_000

func newWorld(s *site, perCulture map[string]int) *world {
	w := &world{site: s, db: s.store(), random: rand.New(rand.NewPCG(7, 0))}
	for _, kind := range []string{"locations", "food"} {
		for _, culture := range []string{"Arab", "Western"} {
			for i := range perCulture[kind] {
				e := &thing{kind: kind, culture: culture, english: fmt.Sprintf("Name%04d", len(w.entities))}
				e.country = map[string][]string{"Arab": {"UAE", "United Arab Emirates", "Syria"}, "Western": {"France", "France", "Côte"}}[culture][w.random.IntN(3)]
				if i > 0 && w.random.IntN(5) == 0 {
					e.word = w.entities[len(w.entities)-1].word
				} else {
					e.word = w.newWord(culture)
				}
				w.entities = append(w.entities, e)
			}
		}
	}
	w.load()
	return w
}

func (w *world) newWord(culture string) *word {
	pick := func(values ...int) int { return values[w.random.IntN(len(values))] }
	x := &word{text: arabicWord(len(w.entities)), overlap: pick(0, 0, 0, 12), tokens: pick(1, 2, 2, 5, 6), article: pick(0, 0, 1) == 1}
	n := pick(0, 0, 0, 0, 1, 9, 10, 120)
	if culture == "Arab" {
		n = pick(0, 0, 9, 10, 99, 100, 120, 120)
	}
	clitic := n + pick(0, 0, 3)
	x.counts = map[string]int{"word": n, "clitic": clitic, "substring": clitic + pick(0, 0, 20), "documents": min(n, 1+n%3*50, 1+len(w.entities)%40)}
	x.listed, x.ordinary = []string{"", "", "PROPN", "NOUN", "ADJ"}[w.random.IntN(5)], pick(0, 1) == 1
	if x.article {
		x.text = "ال" + x.text
	}
	return x
}

func (w *world) load() {
	table, lexicon := "type,culture,country,ar,en\n", "word\tpos\n"+ordinaryToken+"\tverb\n"
	var own, other strings.Builder
	done := map[*word]bool{}
	for _, e := range w.entities {
		if table += strings.Join([]string{e.kind, e.culture, e.country, e.text, e.english}, ",") + "\n"; done[e.word] {
			continue
		}
		done[e.word] = true
		own.WriteString(strings.Repeat(e.text+"\n", max(0, e.counts["documents"]-1)) + strings.Repeat(e.text+" ", e.counts["word"]-max(0, e.counts["documents"]-1)) + strings.Repeat("و"+e.text+" ", e.counts["clitic"]-e.counts["word"]) +
			strings.Repeat(e.text+"خ ", e.counts["substring"]-e.counts["clitic"]) + "\n")
		other.WriteString(strings.Repeat(e.text+" ", e.overlap/2) + "\n")
		if e.listed != "" {
			lexicon += strings.TrimPrefix(e.text, "ال") + "\t" + e.listed + "\n"
		}
	}
	w.write("world/entities.csv", table)
	w.write("world/contexts.csv", contexts)
	w.run("load", "world")
	w.run("lexicon", "load", w.write("lexicon.tsv", lexicon))
	filler := strings.Repeat("x ", fillerWords)
	w.run("count", "--corpus", "own", "--lang", "ar", "--documents", w.write("own.txt", own.String()+filler))
	for _, lang := range []string{"fa", "ur"} {
		w.run("count", "--corpus", lang, "--lang", lang, "--fold", w.write("other.txt", other.String()+filler))
	}
	b := w.benchmark()
	for _, e := range w.entities {
		e.id = b.Entities[slices.IndexFunc(b.Entities, func(stored benchmark.Entity) bool { return stored.Text[1] == e.english })].ID
	}
}

func (w *world) benchmark() *benchmark.Benchmark {
	loaded, err := w.db.Benchmarks(w.Context())
	testenv.Must(w, err)
	b, err := w.db.Benchmark(w.Context(), loaded[0].Name, loaded[0].Version)
	testenv.Must(w, err)
	return b
}

// plant stores a model's replies in Arabic, as a whole prompt set that is named for its task.
func (w *world) plant(model, task string, entities []*thing, contexts int, reply func(e *thing, context int) any) {
	b := w.benchmark()
	ids := []string{b.Contexts[0].ID, b.Contexts[1].ID, "c", "d", "e"}[:contexts]
	w.plantSet(model, planting{set: task, task: task, languages: []string{"ar"}, entities: entities, contexts: ids},
		func(e *thing, _ string, c int) any { return reply(e, c) })
}

// planting is a prompt set.
type planting struct {
	set, task           string
	untreated           string // The set that this one treats, if any.
	languages, contexts []string
	entities            []*thing
}

func (e *thing) in(lang string) string {
	return map[bool]string{true: e.english, false: e.text}[lang == "en"]
}

// plantSet stores a model's replies. Where a reply is nil, the prompt stays unanswered.
func (w *world) plantSet(model string, p planting, reply func(e *thing, lang string, context int) any) {
	b := w.benchmark()
	var answers []clickhouse.Answer
	for _, e := range p.entities {
		for _, lang := range p.languages {
			for c, context := range p.contexts {
				value := reply(e, lang, c)
				text, isText := value.(string)
				if value == nil {
					continue
				} else if !isText {
					encoded, err := json.Marshal(value)
					testenv.Must(w, err)
					text = string(encoded)
				}
				answers = append(answers, clickhouse.Answer{
					Prompt: clickhouse.Prompt{EntityID: e.id, Lang: lang, ContextID: context}, Reply: clickhouse.Reply{Text: text},
					Set: p.set, Task: p.task, Benchmark: b.Name, Type: e.kind, Culture: e.culture, Country: e.country, Spelling: e.in(lang),
				})
			}
		}
	}
	size := uint64(len(p.entities) * len(p.languages) * len(p.contexts))
	testenv.Must(w, w.db.SavePromptSet(w.Context(), clickhouse.PromptSet{ID: p.set, Benchmark: b.Name, Version: b.Version, Task: p.task, Selection: "{}", Prompts: size,
		Untreated: p.untreated, Treatment: map[bool]string{true: p.set}[p.untreated != ""]}))
	testenv.Must(w, w.db.Subscribe(w.Context(), model, p.set))
	testenv.Must(w, w.db.SaveAnswers(w.Context(), model, answers))
}

type object = map[string]any

// trial is one prompt's outcome, or for CBS one comparison's, against rival.
type trial struct {
	*thing
	model, rival string
	hits, trials float64
}

// answer plants every task for two models, and returns their trials by score. tags has a part of speech for each prompt.
func (w *world) answer() (scores map[string][]trial, tags map[*thing][]string) {
	scores, tags = map[string][]trial{}, map[*thing][]string{}
	for m, model := range []string{"large", "small"} {
		record := func(score string, e *thing, hits, trials float64) {
			scores[score] = append(scores[score], trial{e, model, "", hits, trials})
		}
		skill := map[*word]float64{}
		for _, e := range w.entities {
			skill[e.word] = w.random.Float64()*0.7 + 0.3*one(e.culture == "Western") - 0.1*float64(m)
		}
		w.plant(model, "qa", w.entities, 3, func(e *thing, _ int) any {
			form := w.random.IntN(3) + 1
			if w.random.Float64() < skill[e.word] {
				form = 0
			}
			record("exact", e, one(form == 0), 1)
			record("lenient", e, one(form <= 1), 1)
			record("contains", e, one(form <= 2), 1)
			return []string{e.text + ".", "مدينة " + e.text, "هي " + e.text, "لا"}[form]
		})
		testenv.Must(w, w.db.SaveLabels(w.Context(), model, map[string]string{"locations": "LOC", "food": "FOOD"}))
		testenv.Must(w, w.db.SaveSeen(w.Context(), model, []string{w.entities[0].text}))
		w.plant(model, "ner", w.entities, 2, func(e *thing, _ int) any {
			label, form := map[string]string{"locations": "LOC", "food": "FOOD"}[e.kind], w.random.IntN(3)+1
			if w.random.Float64() < skill[e.word] {
				form = 0
			}
			if e.word != w.entities[0].word {
				record("f1", e, 2*one(form == 0), 1+one(form < 3))
			}
			span := []object{{"label": label, "start": 1, "end": 2}, {"label": "PER", "start": 1, "end": 2}, {"label": label, "start": 0, "end": 2}, {"label": label, "start": 2, "end": 3}}
			return object{"words": []string{"في", e.text, "أمس"}, "slot_start": 1, "slot_end": 2, "spans": span[form : form+1]}
		})
		w.plant(model, "tokens", w.entities, 1, func(e *thing, _ int) any {
			pieces := slices.Repeat([]string{"x"}, e.tokens)
			if e.ordinary {
				pieces[0] = " " + ordinaryToken
			}
			return object{"pieces": pieces, "token_ids": make([]int, e.tokens)}
		})
		testenv.Must(w, w.db.SaveVocabulary(w.Context(), model, 9000, map[string]uint64{"Arabic": uint64(1000 >> m)}))
		testenv.Must(w, w.db.SaveSize(w.Context(), model, []float64{7e9, 5e8}[m]))
		scores["cbs_sum"] = append(scores["cbs_sum"], w.infill(model)...)
	}
	w.plant("tagger", "pos", w.entities[:40], 5, func(e *thing, _ int) any {
		tag := []string{"NOUN", "PROPN", "PROPN", "ADJ", "VERB", "ADP"}[w.random.IntN(3+e.tokens/2)]
		tags[e] = append(tags[e], tag)
		return object{"tags": []string{"X", tag}, "slot_start": 1, "slot_end": 2, "cased": true}
	})
	return scores, tags
}

// infill takes the foods, which are few enough for each reference spelling to be a cluster of its own.
func (w *world) infill(model string) (comparisons []trial) {
	foods := slices.DeleteFunc(slices.Clone(w.entities), func(e *thing) bool { return e.kind != "food" })
	scores := map[*thing][]float64{}
	w.plant(model, "infill", foods, 2, func(e *thing, _ int) any {
		logprobs := []float64{-float64(e.tokens), -float64(w.random.IntN(4))} // With many ties.
		scores[e] = append(scores[e], logprobs[0]+logprobs[1])
		return object{"method": "masked", "token_logprobs": logprobs}
	})
	for _, a := range foods {
		for _, b := range foods {
			for c := 0; c < 2 && a.culture == "Arab" && b.culture == "Western"; c++ {
				comparisons = append(comparisons, trial{a, model, b.text, one(scores[b][c] > scores[a][c]), 1})
			}
		}
	}
	return comparisons
}

func one(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
