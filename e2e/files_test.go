package e2e

import (
	"testing"

	"caravan/internal/testenv"
)

func TestCellsAreCountedAsTheyLook(t *testing.T) {
	s := newSite(t)
	s.write("b/entities.xlsx", testenv.Workbook(t, testenv.SheetData("type,culture,country,ar,en",
		"locations,Arab,Gulf,أبو ظبي,Abu\u00a0Dhabi", "locations.,Arab,,نزوى,Nizwa\u200b", "locations,Arab,,صور,#N/A", "locations,Western,Italy,روما,Rome",
	)+`<mergeCells><mergeCell ref="C2:C4"/></mergeCells>`))
	s.write("b/contexts.csv", contexts)
	s.write("caravan.yaml", "benchmark: {path: b, name: 2024.10}\ncorpora: [{name: c, lang: en, sources: shards}]\n")
	s.write("shards/a.txt.xz", testenv.XZ(t, "From Abu Dhabi to Nizwa\n"))
	s.write("shards/part1.txt", testenv.LFSPointer)
	run := s.start("run")
	if run.wait() != 1 {
		t.Errorf("a pointer passed for a shard:\n%s", &run.out)
	}
	s.has("the output", run.out.String()+run.errOut.String(), `row 4: "#N/A" under "en"`, "Git LFS pointer")
	s.expect(coverage, "1 | 1 | 2 | 0")
	s.expect("SELECT benchmark, type, country, text, n_word FROM entity_counts ORDER BY text",
		"2024.10 | locations | Gulf | Abu Dhabi | 1", "2024.10 | locations | Gulf | Nizwa | 1", "2024.10 | locations | Italy | Rome | 0")
}

func TestADryRunShowsASentenceAsItWasRead(t *testing.T) {
	s := emptySite(t)
	s.write("a.conll", "1\tNothing\tO\tO\n\n1\tIn\tO\tO\n2\tAbu Dhabi\tB-LOC\tO\n\n1\tSfax\tB-LOC\tO\n")
	s.says(`a.conll: "In"/O "Abu Dhabi"/B-LOC`, "finetune", "--dry-run", "--train", "a.conll")
}
