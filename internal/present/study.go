package present

import (
	"fmt"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"caravan/internal/base/phrase"
	"caravan/internal/study"
)

// Price lists what a study has still to read and ask.
func (t Terminal) Price(p study.Price) error {
	var bytes, prompts uint64
	unknown := 0
	table := tabwriter.NewWriter(t.Out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "corpus\tshards to read\tbytes")
	for _, c := range p.Corpora {
		if c.Fold {
			c.Name += ", folded"
		}
		bytes += c.Bytes
		size := humanize.Bytes(c.Bytes)
		switch {
		case c.Estimated && c.Bytes == 0:
			size, unknown = "unknown", unknown+1
		case c.OfText:
			size = "about " + size + " of text"
		case c.Estimated:
			size = "about " + size + " as stored"
		case c.Left > 0:
			size += " as stored"
		}
		fmt.Fprintf(table, "%s\t%s of %s\t%s\n", c.Name, phrase.Comma(c.Left), phrase.Comma(c.Shards), size)
	}
	fmt.Fprintln(table, "\nmodel\ttask\tprompts to ask\tpasses, about")
	for _, asked := range p.Tasks {
		prompts += asked.Left
		left := phrase.Comma(asked.Left)
		if asked.AtMost {
			left += " at most"
		} else if asked.Of > 0 {
			left += " of " + phrase.Comma(asked.Of)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", asked.Model, asked.Task, left, passes(asked))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	t.Printf("\nIn all: about %s to read, and at most %s to ask, since no request is made twice. Declared besides: %s, %s.\n",
		humanize.Bytes(bytes), phrase.Plural(prompts, "prompt"), phrase.Plural(p.Finetunes, "fine-tuning"), phrase.Plural(p.Samples, "sentence sample"))
	t.Printf("A pass runs a model on a whole input. A short one goes on from there, over an entity, a choice or one generated token.\n")
	if unknown > 0 {
		t.Printf("The bytes leave out the corpora of unknown size: %d.\n", unknown)
	}
	for _, path := range p.Missing {
		t.Printf("Still to be supplied: %s\n", path)
	}
	return nil
}

func passes(asked study.TaskPrice) string {
	text := phrase.Comma(asked.Passes.Whole)
	if asked.Passes.Short > 0 {
		text += " and at most " + phrase.Comma(asked.Passes.Short) + " short"
	}
	if asked.IfMasked.Whole > 0 {
		text += "; " + phrase.Comma(asked.IfMasked.Whole) + " in all if it is masked"
	}
	return text
}
