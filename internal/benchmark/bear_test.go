package benchmark

import (
	"strings"
	"testing"

	"caravan/internal/testenv"
)

func TestBearsLayout(t *testing.T) {
	const relations = `{"P36": {"templates": ["[Y] is the capital of [X]."], "answer_space_labels": ["Rabat", "Tunis"]}}`
	const fact = `{"sub_id": "Q1028", "sub_label": "Morocco ", "sub_aliases": ["MAR"], "obj_id": "Q3551", "obj_label": "Rabat"}` + "\n"
	load := func(relations, facts string) (*Benchmark, error) {
		dir := t.TempDir()
		testenv.Write(t, dir, "BEAR/metadata_relations.json", relations)
		testenv.Write(t, dir, "BEAR/P36.jsonl", facts)
		b, _, err := Load(dir, Options{})
		return b, err
	}
	b, err := load(relations, "\uFEFF"+strings.ReplaceAll(fact, "\n", "\r\n\r\n"))
	testenv.Must(t, err)
	e := b.Entities[0]
	got := strings.Join([]string{b.Name, e.Type, e.Text[0], e.Extra["answer"], e.Extra["choices"], e.Extra["aliases_en"], b.Contexts[0].Text[0]}, "|")
	if want := `bear|P36|Morocco |Rabat|["Rabat","Tunis"]|["MAR"]|[CHOICE] is the capital of [MASK].`; got != want {
		t.Errorf("got %s", got)
	}
	for want, files := range map[string][2]string{
		"relation P36: the template":                  {strings.Replace(relations, "[Y]", "It", 1), fact},
		"P36.jsonl, line 2: it is not a fact":         {relations, fact + fact[:30]},
		`"Fez" is not one of the relation's`:          {relations, strings.Replace(fact, "Rabat", "Fez", 1)},
		"P36.jsonl has no facts":                      {relations, ""},
		"the relation P6 needs its facts":             {strings.Replace(relations, "P36", "P6", 1), fact},
		`"../P36", which is no name of a file beside`: {strings.Replace(relations, "P36", "../P36", 1), fact},
	} {
		if _, err := load(files[0], files[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
