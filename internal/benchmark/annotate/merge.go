package annotate

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"caravan/internal/benchmark"
	"caravan/internal/benchmark/table"
)

// MergeOptions says what goes into the entities table.
type MergeOptions struct {
	Include []string // Tables of entities that need no labelling, such as places.
	Partial bool     // Leave out what is not settled, and do not refuse.
	Out     string
}

// Merge writes the candidates that were given a culture as an entities table.
func Merge(dir string, o MergeOptions, summary io.Writer) error {
	if o.Out == "" {
		return errors.New("--out names the entities table to write")
	}
	t, err := readTally(dir)
	if err != nil {
		return err
	}
	columns := slices.Concat([]string{"type", "culture", "country"}, t.Languages, []string{"source", "url", "type_word"})
	var rows [][]string
	count, rejected := map[standing]int{}, 0
	for _, c := range t.Candidates {
		l, state := t.verdict(c)
		switch count[state]++; {
		case state >= disputed:
		case !keeps(l.culture):
			rejected++
		default:
			for _, entityType := range typesOf(c, l) {
				rows = append(rows, slices.Concat([]string{entityType, l.culture, c.Country}, l.spell(c), []string{c.Source, c.URL, ""}, c.Article))
			}
		}
	}
	open := fmt.Sprintf("%d candidates are in dispute, and %d are not yet labelled by everyone", count[disputed], count[unfinished])
	if count[disputed]+count[unfinished] > 0 && !o.Partial {
		return fmt.Errorf("%s (a name needs a gender too). `caravan annotate compare` writes out the disputes; --partial leaves all these out", open)
	}
	labelled := len(rows)
	for _, path := range o.Include {
		included, err := table.Read(path, append([]string{"type", "culture"}, t.Languages...)...)
		if err != nil {
			return err
		}
		for _, row := range included.Rows {
			rows = append(rows, append(row.Cells(columns...), t.articles(row)...))
		}
	}
	out, err := table.Create(o.Out, slices.Concat(columns, benchmark.ArticleColumns(t.Languages))...)
	if err != nil {
		return err
	}
	defer out.Close()
	for _, row := range rows {
		if err := out.Write(row...); err != nil {
			return err
		}
	}
	if err := out.Commit(); err != nil {
		return err
	}
	_, err = fmt.Fprintf(summary, "%s: %d labelled entities and %d included ones\n- %d candidates are no entity, or not culture-specific\n- %s\n",
		o.Out, labelled, len(rows)-labelled, rejected, open)
	return err
}

func typesOf(c candidate, l label) []string {
	switch {
	case c.Type != namesType:
		return []string{c.Type}
	case l.gender == "both":
		return []string{namesType + "-female", namesType + "-male"}
	}
	return []string{namesType + "-" + l.gender}
}
