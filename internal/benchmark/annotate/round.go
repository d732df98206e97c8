// Package annotate hands candidate entities to people in workbooks, and merges their labels.
package annotate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/renameio/v2"

	"caravan/internal/base/digest"
	"caravan/internal/benchmark"
	"caravan/internal/benchmark/table"
)

const (
	roundFile     = "round.json"
	disagreements = "disagreements"

	notSpecific = "Not culture-specific"
	notAnEntity = "Not an entity" // Or not one of its row's type, such as a chef among dishes.

	namesType = "names" // Its candidates also get a gender.
)

var genders = []string{"female", "male", "both"}

// round is what a folder of workbooks asks, and of whom.
type round struct {
	Languages  []string    `json:"languages"`
	Cultures   []string    `json:"cultures"`
	Annotators []string    `json:"annotators"`
	Candidates []candidate `json:"candidates"`

	dir string
}

type candidate struct {
	ID      string   `json:"id"`
	Type    string   `json:"type"`
	Country string   `json:"country"`
	Source  string   `json:"source"`
	URL     string   `json:"url"`
	Text    []string `json:"text"`
	Article []string `json:"article"`
}

func (r *round) choices() []string {
	return slices.Concat(r.Cultures, []string{benchmark.Foreign, notSpecific, notAnEntity})
}

// keeps reports whether a label makes a candidate an entity.
func keeps(culture string) bool { return culture != notSpecific && culture != notAnEntity }

// Options sets up a round.
type Options struct {
	Languages, Cultures, Annotators []string
	Out                             string // The round's folder.
}

var plainName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN ._-]*$`)

func checkNames(flag string, names []string, taken ...string) error {
	for _, name := range names {
		if !plainName.MatchString(name) || utf8.RuneCountInString(name) > 60 {
			return fmt.Errorf("%s: %q is not a name of up to 60 letters, digits, spaces, dots and hyphens", flag, name)
		}
		if slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(name, other) }) {
			return fmt.Errorf("%s: the name %q is taken", flag, name)
		}
		taken = append(taken, name)
	}
	return nil
}

// Start writes the same candidates, without any label, into a workbook for each annotator.
func Start(paths []string, o Options, summary io.Writer) (err error) {
	r := &round{Cultures: o.Cultures, Annotators: o.Annotators, dir: o.Out}
	if r.Languages, err = benchmark.Languages(o.Languages); err != nil {
		return err
	}
	if len(o.Cultures) != 2 || len(o.Annotators) == 0 || o.Out == "" {
		return errors.New("give two --cultures, the --annotators, and an --out folder")
	}
	if err := errors.Join(checkNames("--cultures", o.Cultures, r.choices()[2:]...), checkNames("--annotators", o.Annotators, disagreements)); err != nil {
		return err
	}
	if entries, _ := os.ReadDir(r.dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty, and may hold labels; give a new folder", r.dir)
	}
	repeats, err := r.readCandidates(paths)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(r.dir, 0o755); err != nil {
		return err
	}
	rows := make([]sheetRow, len(r.Candidates))
	for i, c := range r.Candidates {
		rows[i] = sheetRow{candidate: c}
	}
	for _, name := range r.Annotators {
		if err := r.writeWorkbook(name, rows, nil); err != nil {
			return err
		}
	}
	described, err := json.Marshal(r)
	if err != nil {
		return err
	}
	fmt.Fprintf(summary, "%s: %d candidates (%d repeated rows merged) in a workbook for each of: %s\n", r.dir, len(rows), repeats, strings.Join(r.Annotators, ", "))
	return renameio.WriteFile(filepath.Join(r.dir, roundFile), described, 0o644)
}

func (r *round) readCandidates(paths []string) (repeats int, err error) {
	seen := map[string]bool{}
	for _, path := range paths {
		t, err := table.Read(path, append([]string{"type"}, r.Languages...)...)
		if err != nil {
			return 0, err
		}
		for _, row := range t.Rows {
			c := candidate{
				Type: strings.ToLower(row.Get("type")), Country: row.Get("country"), Source: row.Get("source"), URL: row.Get("url"),
				Text: row.Cells(r.Languages...), Article: r.articles(row),
			}
			// The letter keeps a spreadsheet from taking the id for a number.
			switch c.ID = "c" + digest.Short(append([]string{c.Type, c.Country, c.URL}, c.Text...)...); {
			case c.Type == "" || c.Text[0] == "":
				return 0, row.Errorf("it needs a type and a spelling under %q", r.Languages[0])
			case seen[c.ID]:
				repeats++
			default:
				seen[c.ID], r.Candidates = true, append(r.Candidates, c)
			}
		}
	}
	if len(r.Candidates) == 0 || len(r.Candidates) > maxCandidates {
		return 0, fmt.Errorf("there are %d candidates; a round takes 1 to %d", len(r.Candidates), maxCandidates)
	}
	return repeats, nil
}

func (r *round) articles(row table.Row) (texts []string) {
	for _, column := range benchmark.ArticleColumns(r.Languages) {
		texts = append(texts, row.Prose(column))
	}
	return texts
}

func open(dir string) (*round, error) {
	r := &round{dir: dir}
	described, err := os.ReadFile(filepath.Join(dir, roundFile))
	if err == nil {
		err = json.Unmarshal(described, r)
	}
	misfits := func(c candidate) bool { return len(c.Text) != len(r.Languages) || len(c.Article) != len(r.Languages) }
	if err == nil && (len(r.Languages) == 0 || slices.ContainsFunc(r.Candidates, misfits)) {
		err = errors.New("its candidates do not fit its languages")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a folder that `caravan annotate start` wrote: %w", dir, err)
	}
	return r, nil
}
