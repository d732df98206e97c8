package benchmark

import (
	"fmt"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

func TestWhichColumnsAreLanguages(t *testing.T) {
	// Under each header is one row, in which w is a word and M a mask.
	for _, c := range [][4]string{
		{"en\nw", "en\nM", "", "[en] kept: <nil>"},
		{"id,no,lat,en\nq,1,3.5,w", "id,no,en\nq,1,M", "", "[en] kept: id, lat, no"},
		{"id,en\nw,w", "id,en\nM,M", "", "[id en] kept: <nil>"},
		{"en,ko,ja,id\nw,w,w,1", "en,ko,ja,id\nM,M,M,1", "", "[ja ko en] kept: id"},
		{"en,ko,ja\nw,w,w", "en,ko,ja\nM,M,M", "ko", "[ko] kept: en, ja"},
		{"ar,en,fr\nw,w,w", "ar,en,fr\nM,M,M", "", `[ar en] kept: fr warning: columns that look like a language`},
		{"ar,en,fr\nw,w,w", "ar,en,fr\nM,M,M", "FR,en,ar", "[ar fr en] kept: <nil>"},
		{"ko,en,fr\nw,w,w", "ko,en\nM,M", "", `"fr": to load it as French, give --languages en,ko,fr`},
		{"ko,en\nw,w", "ko,en,fr\nM,M,M", "", `"fr": to load it as French`},
		{"ko,en\nw,w", "ko\nM", "", `contexts.csv, row 1: the column "en" is missing`},
		{"ko,en\nw,w", "ko,en\nM,w", "", `the context under "en" has no [MASK]`},
		{"name\nw", "text\nM", "", `the column "ar" is missing`},
		{"ko\nw", "ko", "", "[ko] kept: <nil>"},
		{"id,ko\n1,w", "id,ko", "", "[ko] kept: id"},
		{"ja,ko,en\nw,w,w", "ja,ko,en", "", "could all be languages"},
		// With no table of contexts.
		{"ar,en\nw,w", "", "", "[ar en] kept: <nil>"},
		{"id,no,lat,tag,ko,en\nQ1,1,3.5,w,w,w", "", "", "[ko en] kept: id, lat, no, tag"},
		{"id,en\nw,w", "", "", "[id en] kept: <nil>"},
		{"ja,ko,en\nw,w,w", "", "", "could all be languages"},
		{"ja,ko,en\nw,w,w", "", "ko,en", "[ko en] kept: ja"},
		{"name\nw", "", "", `the column "ar" is missing`},
		{"ko,en\nw,w", "ko,en\nM,M", "ko,KO", `names the column "ko" twice`},
	} {
		dir := t.TempDir()
		testenv.Write(t, dir, "entities.csv", "type,culture,country,"+strings.Replace(c[0], "\n", "\nfood,Arab,,", 1))
		if c[1] != "" {
			testenv.Write(t, dir, "contexts.csv", "task,type,"+strings.NewReplacer("\n", "\nqa,food,", "M", Mask).Replace(c[1]))
		}
		b, notes, err := Load(dir, Options{Languages: strings.FieldsFunc(c[2], func(r rune) bool { return r == ',' })})
		got := fmt.Sprint(err)
		if err == nil {
			kept, warnings := "<nil>", ""
			for _, note := range notes {
				if columns, ok := strings.CutPrefix(note, "kept as extra columns of the entities: "); ok {
					kept = columns
				} else if strings.HasPrefix(note, "warning: columns") {
					warnings += " " + note
				}
			}
			got = fmt.Sprint(b.Languages, " kept: ", kept, warnings)
		}
		if !strings.Contains(got, c[3]) || (strings.HasPrefix(c[3], "[") && strings.Contains(got, "warning") != strings.Contains(c[3], "warning")) {
			t.Errorf("%q: got %s", c, got)
		}
	}
}

func TestABenchmarkNeedsNoContexts(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, "entities.csv", entityHeader+"food,Arab,,كبة,Kibbeh\nfood,Western,,بيتزا,Pizza\n")
	without, notes, err := Load(dir, Options{})
	testenv.Must(t, err)
	if said := strings.Join(notes, "\n"); len(without.Entities) != 2 || strings.Contains(said, "not probed") || !strings.Contains(said, "`contexts: none`") {
		t.Errorf("%d entities, with the notes %q", len(without.Entities), notes)
	}
	if flaws, err := Lint(dir, Options{}); len(flaws) > 0 || err != nil {
		t.Errorf("lint gives %v, %v", flaws, err)
	}

	testenv.Write(t, dir, "contexts.csv", "task,type,ar,en\n")
	empty, _, err := Load(dir, Options{})
	testenv.Must(t, err)
	if empty.Version != without.Version {
		t.Error("an empty table of contexts makes another version than none")
	}
}
