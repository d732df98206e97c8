package task

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"caravan/internal/base/textfile"
	"caravan/internal/base/yamlerror"
)

const (
	maxFileBytes  = 256 << 10
	defaultSample = 1000
)

// Read reads and checks a task file.
func Read(path string) (*Task, error) {
	text, err := textfile.Read(path, maxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("cannot read the task: %w", err)
	}
	t, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// Parse reads and checks the text of a task file.
func Parse(text string) (*Task, error) {
	t := &Task{Sample: defaultSample, File: text}
	err := document(text, "task", []field{
		{"name", scalar(&t.Name)},
		{"ask", scalar((*string)(&t.Ask))},
		{"contexts", scalar(&t.Contexts)},
		{"prompt", t.Prompt.read},
		{"answer", t.Answer.read},
		{"choices", t.Choices.read},
		{"choices_from", scalar(&t.ChoicesFrom)},
		{"capitalize", func(node *yaml.Node) error { return node.Decode(&t.Capitalize) }},
		{"bos", t.readBOS},
		{"scores", t.readScores},
		{"variants", list(&t.Variants)},
		{"sample", t.readSample},
		{"question", t.Question.read},
		{"causal_contexts", scalar(&t.CausalContexts)},
		{"control_of", scalar(&t.ControlOf)},
		{"labels", list(&t.Labels)},
		{"split_proclitics", func(node *yaml.Node) error { return node.Decode(&t.SplitProclitics) }},
	})
	if err != nil {
		return nil, err
	}
	return t, t.complete()
}

// document reads the keys of a file that holds one thing of a kind.
func document(text, kind string, known []field) error {
	var first, another yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader([]byte(text)))
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return fmt.Errorf("the %s file is empty", kind)
	} else if err != nil {
		if tabErr := yamlerror.TabIndent(text, err); tabErr != nil {
			return tabErr
		}
		return fmt.Errorf("%w (a text that starts with a brace, or has a colon and a space, needs quotes)", err)
	}
	if err := decoder.Decode(&another); !errors.Is(err, io.EOF) && (err != nil || another.Content[0].Tag != "!!null") {
		return fmt.Errorf("a %s file holds one %[1]s, and this has more after ---", kind)
	}
	return fields(first.Content[0], known)
}

type field struct {
	key  string
	read func(*yaml.Node) error
}

// entries calls read for each key of a map, in order.
func entries(node *yaml.Node, read func(key string, value *yaml.Node) error) error {
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: keys with values are wanted here", node.Line)
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0].Value, pair[1]
		if seen[key] {
			return fmt.Errorf("line %d: %.40q is given twice", pair[0].Line, key)
		}
		if seen[key] = true; value.Alias != nil {
			value = value.Alias
		}
		if err := read(key, value); err != nil {
			return fmt.Errorf("%.40s: %w", key, err)
		}
	}
	return nil
}

func fields(node *yaml.Node, known []field) error {
	return entries(node, func(key string, value *yaml.Node) error {
		var keys []string
		for _, f := range known {
			if keys = append(keys, f.key); f.key == key {
				return f.read(value)
			}
		}
		return fmt.Errorf("line %d: unknown key; the keys are %s", value.Line, strings.Join(keys, ", "))
	})
}

// scalar keeps text as it is written, so that yes, 007 and null stay what they are.
func scalar(into *string) func(*yaml.Node) error {
	return func(node *yaml.Node) error {
		if node.Alias != nil {
			node = node.Alias
		}
		switch {
		case node.Kind != yaml.ScalarNode:
			return fmt.Errorf("line %d: one text is wanted here; one that starts with a brace needs quotes", node.Line)
		case strings.TrimSpace(node.Value) == "":
			return fmt.Errorf("line %d: it is empty; a text that starts with a brace needs quotes", node.Line)
		}
		*into = node.Value
		return nil
	}
}

// list takes one text too.
func list(into *[]string) func(*yaml.Node) error {
	return func(node *yaml.Node) error {
		items := []*yaml.Node{node}
		if node.Kind == yaml.SequenceNode && len(node.Content) > 0 {
			items = node.Content
		}
		*into = make([]string, len(items))
		for i, item := range items {
			if err := scalar(&(*into)[i])(item); err != nil {
				return err
			}
			if slices.Contains((*into)[:i], (*into)[i]) {
				return fmt.Errorf("line %d: %.40q is given twice", item.Line, (*into)[i])
			}
		}
		return nil
	}
}

func (t *Texts) read(node *yaml.Node) error {
	*t = Texts{}
	in := func(lang string, node *yaml.Node) error {
		var texts []string
		err := list(&texts)(node)
		for _, text := range texts {
			if strings.Contains(text, "{{"+Text+"}}") || strings.Contains(text, "{{"+Entity+"}}") {
				return fmt.Errorf("line %d: a placeholder has single braces, as in {entity}", node.Line)
			}
			(*t)[lang] = append((*t)[lang], NewTemplate(text))
		}
		return err
	}
	if node.Kind == yaml.MappingNode && len(node.Content) > 0 {
		return entries(node, in)
	}
	return in("", node)
}

func (t *Task) readScores(node *yaml.Node) error {
	return entries(node, func(name string, node *yaml.Node) (err error) {
		score, better := Score{Name: name, Weight: "1"}, "higher"
		if node.Kind == yaml.MappingNode {
			err = fields(node, []field{
				{"value", scalar(&score.Value)}, {"weight", scalar(&score.Weight)}, {"better", scalar(&better)}, {"title", scalar(&score.Title)},
			})
		} else {
			err = scalar(&score.Value)(node)
		}
		if err == nil && better != "higher" && better != "lower" {
			err = fmt.Errorf("better is higher or lower, not %.40q", better)
		}
		score.LowerIsBetter = better == "lower"
		t.Scores = append(t.Scores, score)
		return err
	})
}

func (t *Task) readBOS(node *yaml.Node) error {
	bos := true
	err := node.Decode(&bos)
	t.WithoutBOS = !bos
	return err
}

func (t *Task) readSample(node *yaml.Node) (err error) {
	t.Sample, err = SampleSize(node.Value)
	return err
}

// SampleSize reads a number of entities. 0 stands for all.
func SampleSize(text string) (int, error) {
	if text == "all" {
		return 0, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("takes a number from 1, or all, not %.40q", text)
	}
	return n, nil
}
