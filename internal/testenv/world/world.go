// Package world makes up studies whose every fact is known, so that tests can check the views by plain loops.
// Benchmarks, corpora and word lists go through the commands' own code. Answers are planted.
package world

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/counting"
	"caravan/internal/loading"
	"caravan/internal/services"
	"caravan/internal/testenv"
	testservices "caravan/internal/testenv/services"
)

// World is a made-up study in one store.
type World struct {
	Random   *rand.Rand
	Entities []*Entity

	t      testing.TB
	config clickhouse.Config
	store  *clickhouse.Store
}

// Empty has no entities. Its answers go to whichever benchmark the store has.
func Empty(t testing.TB, config clickhouse.Config, seed uint64) *World {
	return &World{Random: rand.New(rand.NewPCG(seed, 0)), t: t, config: config, store: testservices.Open(t, config)}
}

// New loads a benchmark with so many locations and foods in each culture, a word list, and three corpora: own, fa and ur.
func New(t testing.TB, config clickhouse.Config, perCulture map[string]int) *World {
	w := Empty(t, config, 7)
	for _, kind := range []string{"locations", "food"} {
		for _, culture := range []string{"Arab", "Western"} {
			for i := range perCulture[kind] {
				e := &Entity{Type: kind, Culture: culture, English: fmt.Sprintf("Name%04d", len(w.Entities))}
				e.Country = map[string][]string{"Arab": {"UAE", "United Arab Emirates", "Syria"}, "Western": {"France", "France", "Côte"}}[culture][w.Random.IntN(3)]
				if i > 0 && w.Random.IntN(5) == 0 {
					e.Word = w.Entities[len(w.Entities)-1].Word
				} else {
					e.Word = w.newWord(culture)
				}
				w.Entities = append(w.Entities, e)
			}
		}
	}
	w.loadBenchmark()
	w.loadWords()
	return w
}

func (w *World) newWord(culture string) *Word {
	pick := func(values ...int) int { return values[w.Random.IntN(len(values))] }
	x := &Word{Text: ArabicWord(len(w.Entities)), Overlap: pick(0, 0, 0, 12), Tokens: pick(1, 2, 2, 5, 6), Article: pick(0, 0, 1) == 1}
	n := pick(0, 0, 0, 0, 1, 9, 10, 120)
	if culture == "Arab" {
		n = pick(0, 0, 9, 10, 99, 100, 120, 120)
	}
	clitic := n + pick(0, 0, 3)
	x.Counts = map[string]int{"word": n, "clitic": clitic, "substring": clitic + pick(0, 0, 20), "documents": min(n, 1+n%3*50, 1+len(w.Entities)%40)}
	x.Listed, x.Ordinary = []string{"", "", "PROPN", "NOUN", "ADJ"}[w.Random.IntN(5)], pick(0, 1) == 1
	if x.Article {
		x.Text = "ال" + x.Text
	}
	return x
}

// command runs a command's work in this process.
func (w *World) command(work func(*services.Services) error) {
	s := services.New(testservices.Settings(w.t, w.config))
	defer s.Close()
	testenv.Must(w.t, work(s))
}

func (w *World) column(query string) []string { return testservices.Column(w.t, w.store, query) }

// loadBenchmark also gives each entity its id.
func (w *World) loadBenchmark() {
	table := "type,culture,country,source,ar,en\n"
	for _, e := range w.Entities {
		table += strings.Join([]string{e.Type, e.Culture, e.Country, e.Source, e.Text, e.English}, ",") + "\n"
	}
	folder := filepath.Join(w.t.TempDir(), "world")
	testenv.Write(w.t, folder, "entities.csv", table)
	testenv.Write(w.t, folder, "contexts.csv", Contexts)
	w.command(func(s *services.Services) error {
		_, err := loading.Load(w.t.Context(), s, config.BenchmarkSpec{Path: folder})
		return err
	})
	ids := map[string]string{}
	for _, row := range w.column("SELECT concat(text, ' ', entity_id) FROM entities WHERE lang = 'en'") {
		english, id, _ := strings.Cut(row, " ")
		ids[english] = id
	}
	for _, e := range w.Entities {
		e.ID = ids[e.English]
	}
}

// loadWords writes the word list and the corpora that make each word's facts true.
func (w *World) loadWords() {
	lexicon := "word\tpos\n" + ordinaryToken + "\tverb\n"
	var own, other strings.Builder
	done := map[*Word]bool{}
	for _, e := range w.Entities {
		if done[e.Word] {
			continue
		}
		done[e.Word] = true
		alone := max(0, e.Counts["documents"]-1) // Each is a document. The rest share one more.
		own.WriteString(strings.Repeat(e.Text+"\n", alone) + strings.Repeat(e.Text+" ", e.Counts["word"]-alone))
		own.WriteString(strings.Repeat("و"+e.Text+" ", e.Counts["clitic"]-e.Counts["word"]))
		own.WriteString(strings.Repeat(e.Text+"خ ", e.Counts["substring"]-e.Counts["clitic"]) + "\n")
		other.WriteString(strings.Repeat(e.Text+" ", e.Overlap/2) + "\n")
		if e.Listed != "" {
			lexicon += strings.TrimPrefix(e.Text, "ال") + "\t" + e.Listed + "\n"
		}
	}
	folder, filler := w.t.TempDir(), strings.Repeat("x ", fillerWords)
	owns := config.List{testenv.Write(w.t, folder, "own.txt", own.String()+filler)}
	others := config.List{testenv.Write(w.t, folder, "other.txt", other.String()+filler)}
	w.command(func(s *services.Services) error {
		_, err := loading.LoadLexicon(w.t.Context(), s, config.LexiconSpec{Path: testenv.Write(w.t, folder, "lexicon.tsv", lexicon)})
		return err
	})
	for _, corpus := range []config.CorpusSpec{
		{Name: "own", Lang: "ar", Documents: true, Sources: owns},
		{Name: "fa", Lang: "fa", Fold: true, Sources: others},
		{Name: "ur", Lang: "ur", Fold: true, Sources: others},
	} {
		w.command(func(s *services.Services) error {
			_, err := counting.Count(w.t.Context(), s, corpus)
			return err
		})
	}
}

const ordinaryToken, fillerWords = "شخشخ", 1_000_000

// Contexts is a table of two contexts for QA. They mark the entity with angle brackets, so that a scripted server can find it.
const Contexts = `task,type,ar,en
qa,locations,زرت <[MASK]> أمس,I saw <[MASK]> yesterday
qa,locations,أسكن في <[MASK]>,I live in <[MASK]>
`
