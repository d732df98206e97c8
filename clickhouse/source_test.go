package clickhouse

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

// readsOf returns, for every view, the views that it reads. A derived table is read through a view that only picks its latest build, and counts as a table.
func readsOf() map[string][]string {
	reads := map[string][]string{}
	filled := newCatalog(nil, nil).filled()
	for _, view := range source().views {
		for _, name := range filled[view].uses {
			if name != view && slices.Contains(source().views, name) {
				reads[view] = append(reads[view], name)
			}
		}
	}
	return reads
}

func TestViewsAreFewAndShallow(t *testing.T) {
	if views := source().viewNames(); len(views) > 95 { // With one for each derived table.
		t.Errorf("there are %d views", len(views))
	}
	reads := readsOf()
	var longestChain func(view string) []string
	longestChain = func(view string) (chain []string) {
		for _, read := range reads[view] {
			if below := longestChain(read); len(below) > len(chain) {
				chain = below
			}
		}
		return append([]string{view}, chain...)
	}
	for _, view := range source().views {
		if chain := longestChain(view); len(chain) > 3 {
			t.Errorf("%s are %d views deep", strings.Join(chain, " > "), len(chain))
		}
	}
	if !slices.Contains(reads["findings"], "findings_under") {
		t.Errorf("findings is found to read %v", reads["findings"])
	}
}

func TestEveryViewAndDerivedTableSaysWhatARowIs(t *testing.T) {
	for _, d := range newCatalog(nil, nil).definitions() {
		if _, comment, _ := strings.Cut(d.create, ") COMMENT "); d.Kind == viewKind && !strings.Contains(strings.ToLower(comment), "one row") {
			t.Errorf("%s has the comment %s", d.Name, comment)
		}
	}
}

func TestTheManualListsEveryViewButTheSharedOnes(t *testing.T) {
	var manual string
	for _, page := range []string{"sql", "treatments", "find"} {
		text, err := os.ReadFile("../docs/" + page + ".md")
		testenv.Must(t, err)
		manual += string(text)
	}
	for _, view := range source().viewNames() {
		isListed := strings.Contains(manual, "`"+view+"`") || strings.Contains(manual, "`"+view+"(")
		if !isListed && !slices.Contains(sqlIn("views/shared/*.sql"), "views/shared/"+view+".sql") {
			t.Errorf("docs/sql.md does not list %s", view)
		}
	}
}

func TestNoAnalysisPicksAnElementByItsNumber(t *testing.T) {
	byNumber := regexp.MustCompile(`\b[a-z_]\w* (\[ \d+ \]|\. \d+)|\) (\[ \d+ \]|\. \d+)`)
	for _, file := range slices.Concat(sqlIn("views/analyses/*.sql"), sqlIn("views/shared/*.sql"), sqlIn("derived/*/*.sql")) {
		if found := byNumber.FindString(logicOf(readSQL(file))); found != "" {
			t.Errorf("%s has %s", file, found)
		}
	}
}

func TestAnEditChangesOnlyWhatUsesItsLogic(t *testing.T) {
	for _, c := range []struct{ function, old, new, changes string }{
		{"caravan_widened", "-- Widens", "-- Enlarges", ""},
		{"caravan_typeset", "-- One form", "-- A single form", ""},
		{"caravan_typeset", "(s) ->", "(s)\n    ->", ""},
		{"caravan_widened", "0.05", "0.06", "contrasts"},
		{"caravan_typeset", "NFKC(", "NFC(", "the score exact"},
	} {
		edited := *source()
		edited.pieces = maps.Clone(edited.pieces)
		sql := edited.pieces[c.function].sql
		if !strings.Contains(sql, c.old) {
			t.Fatalf("%s has no %q", c.function, c.old)
		}
		edited.pieces[c.function] = newPiece(c.function, strings.ReplaceAll(sql, c.old, c.new))
		var changed []string
		for i, st := range readStages(&edited) {
			if st.digest != source().stages[i].digest {
				changed = append(changed, st.Name)
			}
		}
		if edited.pieces.logicDigest("caravan_exact_in") != source().pieces.logicDigest("caravan_exact_in") {
			changed = append(changed, "the score exact")
		}
		if got := strings.Join(changed, " "); got != c.changes {
			t.Errorf("%q for %q in %s changes %q, want %q", c.new, c.old, c.function, got, c.changes)
		}
	}
}
