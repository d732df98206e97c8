package wikipedia

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"caravan/internal/base/progress"
	"caravan/internal/benchmark"
	"caravan/internal/language"
)

// Options says which categories to gather.
type Options struct {
	Source
	Languages           []string // The categories are in the first.
	Rules               language.Catalog
	Countries, Patterns string   // Paths of tables. With no patterns, the paper's are used.
	Types               []string // Only the patterns for these, if any.
	Depth               int      // Levels of subcategories.
	NoText              bool
	Out                 string
	Patience            time.Duration // How long a wiki may be away; 0 for ever.
}

// Collect writes a table of candidates, with no culture, and says what it found.
func Collect(ctx context.Context, o Options, summary io.Writer) error {
	languages, err := benchmark.LanguagePair(o.Languages)
	if err != nil {
		return err
	}
	searches, err := o.searches(languages[0])
	if err != nil {
		return err
	}
	r, err := o.start(languages, o.Out, "type", "culture", "country", languages[0], languages[1], "source", "url", "article_"+languages[0], "article_"+languages[1])
	if err != nil {
		return err
	}
	defer r.close()
	r.connect(o.Patience)
	for _, row := range r.out.Earlier {
		if row.Get("culture") != "" {
			return row.Errorf("it has a culture, which a new collection would lose; give another --out")
		}
	}
	found, notes, err := r.gather(ctx, searches, o.Depth)
	if err != nil {
		return err
	}
	if len(found) == 0 {
		return errors.Join(fmt.Errorf("%s has no article in any of the categories, such as %q", r.wikis[0], searches[0].categories[0]), r.wikis[0].journal.discard())
	}
	rules := [2]*language.Rules{o.Rules.For(languages[0]), o.Rules.For(languages[1])}
	if err := r.readLeads(ctx, found, rules[0]); err != nil {
		return err
	}
	candidates := found.candidates(rules)
	if err := r.write(ctx, candidates, !o.NoText); err != nil {
		return err
	}
	untranslated := len(slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return c.text[1] != "" }))
	fmt.Fprintf(summary, "%s: %d candidates, of which %d have no %s spelling. People label them: see `caravan annotate`.\n", o.Out, len(candidates), untranslated, languages[1])
	for _, note := range notes {
		fmt.Fprintln(summary, "-", note)
	}
	return nil
}

func (o Options) searches(lang string) ([]search, error) {
	if o.Countries == "" || o.Depth < 0 {
		return nil, errors.New("--countries names a table with the columns country and adjective, and --depth is 0 or more")
	}
	patterns, err := readPatterns(o.Patterns, lang)
	if err != nil {
		return nil, err
	}
	for _, name := range o.Types {
		if !slices.ContainsFunc(patterns, func(p pattern) bool { return p.entityType == name }) {
			return nil, fmt.Errorf("no pattern is for the type %q", name)
		}
	}
	patterns = slices.DeleteFunc(patterns, func(p pattern) bool { return len(o.Types) > 0 && !slices.Contains(o.Types, p.entityType) })
	searches, err := expand(patterns, o.Countries, lang)
	if err == nil && len(searches) == 0 {
		err = errors.New("there is nothing to look for: the countries and the patterns each need a row")
	}
	return searches, err
}

func (r *run) gather(ctx context.Context, searches []search, depth int) (found pool, notes []string, err error) {
	bar := progress.Start("listing", "categories")
	defer bar.Stop()
	bar.Total.Store(int64(len(searches)))
	found, leftOut := pool{}, map[string]bool{}
	for _, s := range searches {
		var titles []string
		for _, category := range s.categories {
			members, err := r.wikis[0].members(ctx, category, depth, r.languages[1])
			if err != nil {
				return nil, nil, err
			}
			titles = append(titles, members...)
		}
		if note := fmt.Sprintf("no article is in the category %s", strings.Join(s.categories, " or ")); len(titles) == 0 && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
		pages, err := r.wikis[0].resolve(ctx, titles, r.languages[1])
		if err != nil {
			return nil, nil, err
		}
		for title, p := range pages {
			if p.isArticle() {
				found.add(s, title, p)
			} else {
				leftOut[title] = true
			}
		}
		bar.Done.Add(1)
	}
	if len(leftOut) > 0 {
		notes = append(notes, fmt.Sprintf("left out %d titles that lead to no article or to a disambiguation page, such as %s", len(leftOut), slices.Min(slices.Collect(maps.Keys(leftOut)))))
	}
	return found, notes, nil
}

func (r *run) write(ctx context.Context, candidates []*candidate, withText bool) (err error) {
	var translated map[string]page
	if withText && r.wikis[1] != nil {
		var titles []string
		for _, c := range candidates {
			if c.hasArticle {
				titles = append(titles, c.page.translation())
			}
		}
		if translated, err = r.wikis[1].resolve(ctx, titles, r.languages[0]); err != nil {
			return err
		}
	}
	bar := progress.Start("reading", "articles")
	defer bar.Stop()
	bar.Total.Store(int64(len(candidates)))
	for _, c := range candidates {
		var articles [2]string
		for i, p := range []page{c.page, translated[c.page.translation()]} {
			if withText && c.hasArticle {
				if articles[i], err = r.wikis[i].text(ctx, p); err != nil {
					return err
				}
			}
		}
		countries := strings.Join(slices.Sorted(maps.Keys(c.countries)), "; ")
		if err := r.out.Write(c.entityType, "", countries, c.text[0], c.text[1], "Wikipedia", c.page.URL, articles[0], articles[1]); err != nil {
			return err
		}
		bar.Done.Add(1)
	}
	return r.commit()
}
