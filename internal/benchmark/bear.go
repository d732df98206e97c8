package benchmark

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"caravan/internal/base/textfile"
	"caravan/internal/benchmark/table"
	"caravan/internal/language/spelling"
)

const (
	bear          = "bear"
	bearRelations = "metadata_relations.json"
	maxBearBytes  = 64 << 20 // Of each file.
)

// bearFolder returns the folder that has BEAR's relations, which is dir or its folder BEAR, or else "".
func bearFolder(dir string) string {
	for _, folder := range []string{dir, filepath.Join(dir, "BEAR")} {
		if _, err := os.Stat(filepath.Join(folder, bearRelations)); err == nil {
			return folder
		}
	}
	return ""
}

// bearName keeps BEAR-big from replacing BEAR.
func bearName(dir string) string {
	if strings.EqualFold(filepath.Base(dir), "BEAR-big") {
		return "bear-big"
	}
	return bear
}

type bearRelation struct {
	Templates []string
	Answers   []string `json:"answer_space_labels"`
}

type bearFact struct {
	Subject   string   `json:"sub_label"`
	SubjectID string   `json:"sub_id"`
	Aliases   []string `json:"sub_aliases"`
	Answer    string   `json:"obj_label"`
	AnswerID  string   `json:"obj_id"`
}

// readBear reads the layout of BEAR. Its labels stay exactly as they are published, stray spaces and all, since a model's scores depend on them.
func (l *loader) readBear() error {
	l.compare("", English)
	path := filepath.Join(bearFolder(l.dir), bearRelations)
	text, err := textfile.Read(path, maxBearBytes)
	if err != nil {
		return err
	}
	var relations map[string]bearRelation
	if err := json.Unmarshal([]byte(text), &relations); err != nil {
		return fmt.Errorf("%s is not a JSON object of relations: %w", path, err)
	}
	for _, id := range slices.Sorted(maps.Keys(relations)) {
		if !filepath.IsLocal(id) {
			return fmt.Errorf("%s has the relation %.40q, which is no name of a file beside it", path, id)
		}
		if err := l.addTemplates(id, relations[id].Templates, table.RowAt(path, "relation "+id)); err != nil {
			return err
		}
		if err := l.readFacts(id, relations[id], filepath.Join(filepath.Dir(path), id+".jsonl")); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) addTemplates(relation string, templates []string, row table.Row) error {
	if len(templates) == 0 {
		return row.Errorf("there are no templates")
	}
	for i, template := range templates {
		if strings.Count(template, "[X]") != 1 || strings.Count(template, "[Y]") != 1 {
			return row.Errorf("the template %.80q needs [X] and [Y], once each", template)
		}
		statement := strings.NewReplacer("[X]", Mask, "[Y]", ChoiceMark).Replace(template)
		l.Contexts = append(l.Contexts, Context{Task: Statements, Type: relation, Text: []string{statement}, Extra: map[string]string{"template": fmt.Sprint(i + 1)}})
		l.contextRows = append(l.contextRows, origin{row, []string{"templates"}})
	}
	return nil
}

func (l *loader) readFacts(id string, relation bearRelation, path string) error {
	text, err := textfile.Read(path, maxBearBytes)
	if err != nil {
		return fmt.Errorf("the relation %s needs its facts: %w", id, err)
	}
	first, answers := len(l.Entities), map[string]bool{}
	for i, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var fact bearFact
		row := table.RowAt(path, fmt.Sprint("line ", i+1))
		if err := json.Unmarshal([]byte(line), &fact); err != nil {
			return row.Errorf("it is not a fact in JSON: %v", err)
		}
		if fact.Answer == "" || (relation.Answers != nil && !slices.Contains(relation.Answers, fact.Answer)) {
			return row.Errorf("the obj_label %.60q is not one of the relation's answer_space_labels", fact.Answer)
		}
		if err := l.addFact(id, fact, row); err != nil {
			return err
		}
		answers[fact.Answer] = true
	}
	if len(l.Entities) == first {
		return fmt.Errorf("%s has no facts", path)
	}
	if len(answers) < len(relation.Answers) { // Some choices are the answer to no fact, so the facts must list them.
		for _, e := range l.Entities[first:] {
			e.Extra[ChoicesColumn] = listCell(relation.Answers)
		}
	}
	return nil
}

func (l *loader) addFact(relation string, fact bearFact, row table.Row) error {
	e := Entity{
		Type: relation, Culture: everyone, Source: "Wikidata", Text: []string{fact.Subject}, Article: []string{""},
		Extra: map[string]string{AnswerColumn: fact.Answer, "subject_id": fact.SubjectID, "answer_id": fact.AnswerID},
	}
	if spelling.Clean(fact.Subject) != fact.Subject {
		l.doubtf("subjects with stray spaces or invisible characters, which a model is given as they are", "%s: %+.60q", row.Place(), fact.Subject)
	}
	aliases := slices.DeleteFunc(slices.Clone(fact.Aliases), func(alias string) bool { return !isShortLine(alias) })
	if len(aliases) < len(fact.Aliases) {
		l.doubtf(fmt.Sprintf("facts with an alias of more than %d characters, which is left out", maxAliasLength), "%s: %.40q", row.Place(), fact.Subject)
	}
	if len(aliases) > 0 {
		e.Extra[aliasesPrefix+English] = listCell(aliases)
	}
	return l.keepEntity(e, origin{row, []string{"sub_label"}})
}
