package task

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"caravan/internal/base/digest"
	"caravan/internal/base/textfile"
)

// The changes that no template can make.
const (
	Split = "split"
	Twin  = "twin"
	Sham  = "sham"
)

// Treatment is a file that says what to change about an entity, or its context, before a task's prompts are asked again.
type Treatment struct {
	Name    string
	Change  string
	Entity  ByType // What stands in its place. The answer follows.
	Before  ByType // What is put beside it, and is no part of the answer.
	After   ByType
	Replace map[string][]Replacement // By language. Those under "" serve any other.
	File    string                   // As it was written.
}

// Replacement changes some whole words of a context.
type Replacement struct {
	Old, New string
	IsOpen   bool // The last word may go on, and its rest is kept.
}

// ByType is templates by language, and then by type of entity. Those under "" serve any other.
type ByType map[string]map[string]Template

// For returns nil if there is none. That of "names" serves "names-male".
func (b ByType) For(lang, entityType string) Template {
	byType, ok := b[lang]
	if !ok {
		byType = b[""]
	}
	family, _, _ := strings.Cut(entityType, "-")
	for _, key := range []string{entityType, family, ""} {
		if template, ok := byType[key]; ok {
			return template
		}
	}
	return nil
}

func (b *ByType) read(node *yaml.Node) error {
	*b = ByType{}
	each := func(node *yaml.Node, read func(key string, node *yaml.Node) error) error {
		if node.Kind != yaml.MappingNode || len(node.Content) == 0 {
			return read("", node)
		}
		return entries(node, func(key string, node *yaml.Node) error {
			return read(map[bool]string{false: strings.ToLower(key)}[key == "other"], node)
		})
	}
	return each(node, func(lang string, node *yaml.Node) error {
		(*b)[lang] = map[string]Template{}
		return each(node, func(entityType string, node *yaml.Node) error {
			var text string
			err := scalar(&text)(node)
			if (*b)[lang][entityType] = NewTemplate(text); slices.Contains(NewTemplate(text).Placeholders(), Text) {
				return fmt.Errorf("line %d: {text} is the whole context, which cannot stand inside itself", node.Line)
			}
			return err
		})
	})
}

// readReplacements takes a map of words, or a map of those by language.
func (t *Treatment) readReplacements(node *yaml.Node) error {
	t.Replace = map[string][]Replacement{}
	return entries(node, func(key string, value *yaml.Node) error {
		if value.Kind != yaml.MappingNode {
			return t.addReplacement("", key, value)
		}
		return entries(value, func(old string, value *yaml.Node) error { return t.addReplacement(strings.ToLower(key), old, value) })
	})
}

func (t *Treatment) addReplacement(lang, old string, value *yaml.Node) error {
	r := Replacement{New: value.Value}
	if r.Old, r.IsOpen = strings.CutSuffix(old, "*"); r.IsOpen {
		r.New = strings.TrimSuffix(r.New, "*")
	}
	if value.Kind != yaml.ScalarNode || strings.TrimSpace(r.Old) == "" || strings.Contains(r.Old+r.New, "[MASK]") {
		return fmt.Errorf(`line %d: a replacement is some words of a context, and one text to put in their place or "" for none; neither holds the mask`, value.Line)
	}
	t.Replace[lang] = append(t.Replace[lang], r)
	return nil
}

// AsTask returns a task with the treatment's templates and another's contexts, so that their placeholders are bound alike.
func (t *Treatment) AsTask(of *Task) *Task {
	var all []Template
	for _, part := range []ByType{t.Entity, t.Before, t.After} {
		for _, byType := range part {
			for _, template := range byType {
				all = append(all, template)
			}
		}
	}
	slices.SortFunc(all, slices.Compare)
	return &Task{Name: of.Name + " under the treatment " + t.Name, Wording: Wording{Contexts: of.Contexts, CausalContexts: of.CausalContexts, Prompt: Texts{"": all}}}
}

// Digest is equal for treatments of one name that change the same.
func (t *Treatment) Digest() string {
	parts := []string{t.Name, t.Change, fmt.Sprintf("%q", []ByType{t.Entity, t.Before, t.After})}
	if len(t.Replace) > 0 {
		replacements, _ := json.Marshal(t.Replace) // It holds only texts and flags.
		parts = append(parts, string(replacements))
	}
	return digest.Short(parts...)
}

// ParseTreatment reads and checks the text of a treatment's file.
func ParseTreatment(text string) (*Treatment, error) {
	t := &Treatment{File: text}
	err := document(text, "treatment", []field{
		{"name", scalar(&t.Name)}, {"change", scalar(&t.Change)}, {"entity", t.Entity.read}, {"before", t.Before.read}, {"after", t.After.read},
		{"replace", t.readReplacements},
	})
	switch hasTexts := len(t.Entity)+len(t.Before)+len(t.After)+len(t.Replace) > 0; {
	case err != nil:
		return nil, err
	case !validName.MatchString(t.Name):
		return nil, fmt.Errorf("name: a treatment needs one of up to 50 letters, digits, _ and -, with a letter first, not %.40q", t.Name)
	case hasTexts == (t.Change != ""):
		return nil, errors.New("a treatment has either a change, or some of entity, before, after and replace")
	case !hasTexts && !slices.Contains([]string{Split, Twin, Sham}, t.Change):
		return nil, fmt.Errorf("change takes %s, %s or %s, not %.40q", Split, Twin, Sham, t.Change)
	}
	return t, nil
}

//go:embed treatments/*.yaml
var treatmentFiles embed.FS

// Treatments lists the names of those that come with caravan.
func Treatments() (names []string) {
	paths, _ := fs.Glob(treatmentFiles, "treatments/*.yaml")
	for _, file := range paths {
		names = append(names, strings.TrimSuffix(path.Base(file), ".yaml"))
	}
	return names
}

// FindTreatment returns the one that a name or a file's path stands for.
func FindTreatment(given string) (*Treatment, error) {
	if !IsPath(given) {
		text, err := treatmentFiles.ReadFile("treatments/" + given + ".yaml")
		if err != nil {
			return nil, fmt.Errorf("--treatment takes %s, or the path of a treatment's file, not %q", strings.Join(Treatments(), ", "), given)
		}
		return ParseTreatment(string(text))
	}
	text, err := textfile.Read(given, maxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("cannot read the treatment: %w", err)
	}
	t, err := ParseTreatment(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", given, err)
	}
	return t, nil
}
