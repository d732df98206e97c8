package wikipedia

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"caravan/internal/base/progress"
	"caravan/internal/benchmark"
)

// ArticleOptions says which of a benchmark's articles to fetch.
type ArticleOptions struct {
	Source
	Patience time.Duration // How long a wiki may be away; 0 for ever.
	Lang     string        // Defaults to the benchmark's last.
	Types    []string      // Defaults to all.
	Out      string
}

// Articles writes the article about each spelling of a benchmark, as the table that fine-tuning takes.
func Articles(ctx context.Context, b *benchmark.Benchmark, o ArticleOptions, summary io.Writer) error {
	lang := slices.Index(b.Languages, o.Lang)
	if o.Lang == "" {
		lang = len(b.Languages) - 1
	} else if lang < 0 {
		return fmt.Errorf("--lang takes %s, not %q", strings.Join(b.Languages, " or "), o.Lang)
	}
	entities := b.Entities
	if len(o.Types) > 0 {
		entities = nil
	}
	for _, name := range o.Types {
		chosen := slices.DeleteFunc(slices.Clone(b.Entities), func(e benchmark.Entity) bool { return !(benchmark.Context{Type: name}).Takes(e.Type) })
		if entities = append(entities, chosen...); len(chosen) == 0 {
			return fmt.Errorf("%s has no entity of the type %q", b.Name, name)
		}
	}
	// The wikis come in a pair: the first language's and the one wanted or, if that is the first, the last.
	second, side := lang, 1
	if lang == 0 {
		second, side = len(b.Languages)-1, 0
	}
	var names [][2]string
	for _, e := range entities {
		names = append(names, [2]string{e.Text[0], e.Text[second]})
	}
	r, err := o.start([2]string{b.Languages[0], b.Languages[second]}, o.Out, "title", "url", "text")
	if err != nil {
		return err
	}
	defer r.close()
	r.connect(o.Patience)
	if r.wikis[side] == nil {
		return fmt.Errorf("give --api twice: for %s, then for %s", r.languages[0], r.languages[1])
	}
	pages, err := r.find(ctx, names, side)
	if err != nil {
		return err
	}
	bar := progress.Start("reading", "articles")
	defer bar.Stop()
	bar.Total.Store(int64(len(pages)))
	written := 0
	for _, text := range slices.Sorted(maps.Keys(pages)) {
		article, err := r.wikis[side].text(ctx, pages[text])
		if article != "" {
			written, err = written+1, r.out.Write(text, pages[text].URL, article)
		}
		if bar.Done.Add(1); err != nil {
			return err
		}
	}
	if err := r.commit(); err != nil {
		return err
	}
	_, err = fmt.Fprintf(summary, "%s: articles for %d of %d %s spellings\n", o.Out, written, len(pages), b.Languages[lang])
	return err
}

// find returns each spelling's page. It prefers the one that the entity's article in the other
// language links to, since that tells "Mandi (food)" from the town.
// A spelling gets no page if its title and its entity's other title are known to lead to different things.
func (r *run) find(ctx context.Context, entities [][2]string, lang int) (found map[string]page, err error) {
	var titles [2][]string
	for _, e := range entities {
		titles[0], titles[1] = append(titles[0], e[0]), append(titles[1], e[1])
	}
	var others map[string]page
	if other := r.wikis[1-lang]; other != nil && r.languages[0] != r.languages[1] {
		if others, err = other.resolve(ctx, titles[1-lang], r.languages[lang]); err != nil {
			return nil, err
		}
	}
	linked := func(e [2]string) string {
		if p := others[e[1-lang]]; p.isArticle() && !p.section && strings.EqualFold(bare(p.translation()), e[lang]) {
			return p.translation()
		}
		return ""
	}
	for _, e := range entities {
		titles[lang] = append(titles[lang], linked(e), others[e[1-lang]].translation())
	}
	pages, err := r.wikis[lang].resolve(ctx, titles[lang], r.languages[1-lang])
	found = map[string]page{}
	for _, e := range entities {
		if p := pages[linked(e)]; p.isArticle() {
			found[e[lang]] = p
		} else if _, known := found[e[lang]]; !known && e[lang] != "" {
			found[e[lang]] = pages[e[lang]]
			if other := others[e[1-lang]]; areNamesakes(pages[e[lang]], other, pages[other.translation()]) {
				found[e[lang]] = page{}
			}
		}
	}
	return found, err
}

// areNamesakes reports whether an entity's titles in two languages lead to articles about different things.
// counterpart is the page that other links to, in the language of own.
func areNamesakes(own, other, counterpart page) bool {
	return other.isArticle() && !other.section && counterpart.isArticle() && counterpart.Title != own.Title
}
