package site

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"caravan/internal/base/phrase"
	"caravan/internal/present/page"
	"caravan/internal/status"
)

func (v *visit) progress() (view, error) {
	v.status.Lock()
	defer v.status.Unlock()
	ctx, stop := context.WithTimeout(v.ctx, time.Minute)
	defer stop()
	now, err := status.Read(ctx, v.Services)
	shown := view{Title: "Progress", Live: true}
	if err != nil {
		shown.Notice = err.Error()
		return shown, nil
	}
	if now.KafkaError != "" {
		shown.Notice = "The consumer groups are not known: " + now.KafkaError
	}
	if len(now.Benchmarks)+len(now.Searches) == 0 {
		shown.Blocks = []page.Block{v.firstStep()}
		return shown, nil
	}
	add := func(id, title, head string, rows [][]page.Cell, none page.Block) {
		if none.ID, none.Title = id, title; len(rows) > 0 {
			none = page.Block{ID: id, Title: title, Table: &page.Table{Head: strings.Split(head, ", "), Rows: rows, Stacks: true}}
		}
		shown.Blocks = append(shown.Blocks, none)
	}
	const failuresShown = 50
	for _, f := range now.FailedShards[:min(len(now.FailedShards), failuresShown)] {
		shown.Blocks = append(shown.Blocks, page.Block{Title: "A shard of " + f.Corpus + " failed", Note: f.Error, Commands: []string{f.Retry}})
	}
	if more := len(now.FailedShards) - failuresShown; more > 0 {
		shown.Blocks = append(shown.Blocks, v.empty("And "+phrase.Plural(more, "more shard")+", which this lists:", "caravan status --json"))
	}
	for _, f := range now.FailedPrompts {
		shown.Blocks = append(shown.Blocks, page.Block{Title: phrase.Plural(f.Prompts, "prompt") + " of " + f.Model + " failed", Note: "Most often: " + f.Error, Commands: []string{f.Retry}})
	}
	for _, r := range now.Rejected {
		shown.Blocks = append(shown.Blocks, page.Block{Title: phrase.Plural(r.Records, "record") + " of " + r.Topic + " could not be read", Note: r.Cause})
	}

	var probes, corpora, searches, groups [][]page.Cell
	for _, p := range now.Probes {
		var left any = p.SecondsLeft
		if p.Resume != "" {
			left = "Stopped"
			shown.Blocks = append(shown.Blocks, page.Block{
				Title: "The probe of " + p.Model + " has stopped", Note: "It has " + phrase.Plural(p.Pending, "prompt") + " to go. This goes on from there:", Commands: []string{p.Resume},
			})
		}
		probes = append(probes, cells(p.Model, strings.TrimSuffix(p.Task+" under "+p.Treatment, " under "), bar(p.Answered, p.Prompts), p.Failed, left, p.Benchmark, p.Set))
	}
	for _, c := range now.Corpora {
		corpora = append(corpora, cells(c.Corpus, bar(c.Done, c.Expected), c.Failed, c.SecondsLeft, c.Documents, c.Words, c.Benchmark, c.Spellings, c.Normalization))
	}
	for _, q := range now.Searches {
		searches = append(searches, cells(q.Corpus, bar(q.Done, q.Expected), q.Phrases, q.Documents, q.Lang, q.Normalization, q.Search))
	}
	for _, g := range now.Groups {
		groups = append(groups, cells(g.Group, uint64(len(g.Members)), uint64(max(g.Lag, 0)), strings.Join(slices.Compact(slices.Clone(g.Members)), " ")))
	}
	add("groups", "Consumer groups", "Group, Members, Records to do, Hosts", groups, page.Block{Note: "None is at work."})
	add("corpora", "Counts", "Corpus, Shards, Failed, Time left, Documents, Words, Benchmark, Spellings, Normalization", corpora, v.empty("None yet. To count a corpus:", "caravan count --corpus NAME --lang LANG SOURCE"))
	add("searches", "Searches", "Corpus, Shards, Phrases, Documents, Language, Normalization, Search", searches, v.empty("None yet. To find a phrase:", "caravan find --corpus NAME PHRASE"))
	add("probes", "Probes", "Model, Task, Answered, Failed, Time left, Benchmark, Prompt set", probes, v.empty("None yet. To ask a model:", "caravan probe --model MODEL"))
	return shown, nil
}

func bar(done, of uint64) page.Cell {
	return page.Cell{Parts: []page.Part{{Text: phrase.Comma(done) + " of " + phrase.Comma(of)}}, Done: done, Of: of}
}

func cells(values ...any) (row []page.Cell) {
	for _, value := range values {
		cell := page.Text(fmt.Sprint(value))
		switch value := value.(type) {
		case page.Cell:
			cell = value
		case uint64:
			cell = page.Cell{Parts: []page.Part{{Text: phrase.Comma(value)}}, Class: "n"}
		case *uint64:
			if cell = page.Text(""); value != nil {
				cell = page.Text((time.Duration(*value) * time.Second).String())
			}
		}
		row = append(row, cell)
	}
	return row
}
