package present

import (
	"cmp"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"caravan/internal/base/phrase"
	"caravan/internal/counting"
	"caravan/internal/present/render"
)

// Counted says what a count did, and what the corpus now covers.
func (t Terminal) Counted(c counting.Counted) {
	if name, took := c.Now[0].Scope.Corpus, c.Took.Round(100*time.Millisecond); c.Followed {
		t.Printf("%s: followed for %s; the same command goes on from there\n", name, took)
	} else {
		t.Printf("%s: %s counted, %d unchanged, %d failed, in %s\n", name, phrase.Plural(c.Counted, "shard"), c.Unchanged, len(c.Failures), took)
	}
	for _, now := range c.Now {
		t.Coverage(now)
	}
	if c.LacksPairs {
		t.Printf("- it has no pairs of %s until all its shards have been counted for them\n", render.Printable(c.Pairs.Column))
	} else if c.Pairs != nil {
		t.Printf("- the view pair_counts has its pairs of an entity and its %s\n", render.Printable(c.Pairs.Column))
	}
	t.earlier(c.Earlier)
}

func (t Terminal) earlier(e counting.Earlier) {
	if e.LeftOut > 0 {
		t.Printf("- left out until counted again: %s from other spellings or older rules\n", phrase.Plural(e.LeftOut, "shard"))
	}
	if len(e.Gone) > 0 {
		t.Printf("- kept from an earlier count, though no longer on disk: %s\n", someOf(e.Gone))
	}
	if len(e.Others) > 0 {
		t.Printf("- kept from an earlier count, and not given to this one: %s\n", someOf(e.Others))
	}
	if e.Drop != "" {
		t.Printf("  To remove a source: %s\n", render.Printable(e.Drop))
	}
}

func someOf(sources []string) string {
	if len(sources) == 1 {
		return render.Printable(sources[0])
	}
	return render.Printable(sources[0]) + " and " + phrase.Plural(len(sources)-1, "other source")
}

// oldRules says what is wrong with counts that were made under them.
const oldRules = "counted under older rules, which missed a name with another apostrophe, hyphen or space, or with decomposed accents; count it again"

// Coverage says how much of a corpus has been counted.
func (t Terminal) Coverage(c counting.Coverage) {
	t.Printf("%s (%s spellings, normalization %s) covers %s of %s: %s, %s, %s\n", c.Scope.Corpus, c.Scope.Lang, c.Scope.Normalization,
		phrase.Comma(c.Done), phrase.Plural(c.Expected, "shard"), phrase.Plural(c.Documents, "document"), phrase.Plural(c.Words, strings.TrimSuffix(cmp.Or(c.Unit, "words"), "s")), humanize.Bytes(c.Bytes))
	if c.OldRules {
		t.Printf("- %s\n", oldRules)
	}
	if c.BadLines > 0 {
		t.Printf("- %s skipped\n", phrase.Plural(c.BadLines, "bad line"))
	}
	if c.LostRecords > 0 {
		t.Printf("- %s lost to retention before they could be counted\n", phrase.Plural(c.LostRecords, "record"))
	}
	if c.InvalidBytes > 0 {
		t.Printf("- %s not UTF-8, taken as breaks between words\n", phrase.Plural(c.InvalidBytes, "byte"))
	}
}

// Imported says how much of a benchmark some outside counts cover, and how the analyses can take them.
func (t Terminal) Imported(im counting.Imported) {
	if len(im.Texts) > 0 {
		t.Printf("%s: imported %s counts for %s of the benchmark's %s %s spellings\n", im.Corpus, im.Rules[0], phrase.Comma(len(im.Texts)), phrase.Comma(im.Spellings), im.Lang)
	}
	if im.Pairing != nil {
		t.Printf("%s: imported the pairs of %s of the %s entities that have a value under %s; the analyses take them with --rule %s\n",
			im.Corpus, phrase.Comma(im.Paired), phrase.Comma(im.Cells), render.Printable(im.Pairing.Column), im.Rules[len(im.Rules)-1])
	}
	if len(im.Texts) < im.Spellings || im.Paired < im.Cells {
		t.Printf("- the others are unknown, not zero, so the analyses by frequency leave them out\n")
	}
	if len(im.Unused) > 0 {
		t.Printf("- left out, since the benchmark does not spell them so: %s, such as %.80q\n", phrase.Plural(len(im.Unused), "row"), im.Unused[0])
	}
	if len(im.Texts) > 0 && im.Rules[0] != im.OwnRule {
		t.Printf("- the analyses take %s counts in this language, so give them --rule %s\n", im.OwnRule, im.Rules[0])
	}
}

// Sampled describes a sample of sentences.
func (t Terminal) Sampled(s counting.Sampled) {
	t.Printf("%s: %s for %s %s spellings, from %s; sample %s\n", s.Corpus,
		phrase.Plural(s.Sentences, "sentence"), phrase.Comma(len(s.EntityIDs)), s.Lang, phrase.Plural(s.Documents, "document"), s.ID)
}
