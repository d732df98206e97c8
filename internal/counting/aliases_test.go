package counting

import (
	"path/filepath"
	"testing"

	"caravan/internal/config"
	"caravan/internal/loading"
	"caravan/internal/testenv"
)

func TestAliasesAreCountedOncePerMention(t *testing.T) {
	s := openStudy(t, "")
	load := func(aliasesOfMorocco string) {
		s.write("cities/entities.csv", "type,culture,en,aliases_en\nlocations,Western,New York,New York City|York City Hall|NYC|NEW YORK\n"+
			"locations,Western,York,\nlocations,Arab,Morocco,"+aliasesOfMorocco)
		_, err := loading.Load(s.Context(), s.Services, config.BenchmarkSpec{Path: filepath.Join(s.dir, "cities")})
		testenv.Must(s, err)
	}
	text := s.write("text.txt", "New York City Hall is in New York, or NYC.\nNEW YORK is not York.\nMorocco (MAR) has a MARKET in Maroc.\n")
	both := config.CorpusSpec{Name: "c", Normalization: config.List{"none", "fold"}}
	const counts = "SELECT normalization, text, n_word, ifNull(toString(n_aliases), '-') FROM spelling_counts ORDER BY normalization DESC, text"

	load(`"[""MAR""]"`)
	s.count(both, text)
	s.expect(counts, "none | Morocco | 1 | 2", "none | New York | 2 | 4", "none | York | 3 | 3", "fold | Morocco | 1 | 2", "fold | New York | 3 | 4", "fold | York | 4 | 4")

	// The counts of other aliases are not passed off as those of these.
	load("MAR|Maroc")
	s.expect("SELECT count(), count(n_aliases) FROM entity_counts", "6 | 0")
	s.count(both, text)
	s.expect("SELECT DISTINCT assumeNotNull(n_aliases) FROM entity_counts WHERE text = 'Morocco'", "3")
}
