package wikipedia

import (
	"context"
	"net/url"
	"slices"
	"strings"
)

const (
	articleSpace  = 0
	categorySpace = 14

	maxTitles     = 50   // In one request: the API's limit.
	maxTitleBytes = 6000 // Of those, encoded. Servers refuse an address of 8 kB.
)

// page is where a title leads.
type page struct {
	Title     string
	Space     int    `json:"ns"`
	URL       string `json:"fullurl"`
	Missing   bool
	Invalid   bool
	Redirect  bool              // Still, so it is part of a loop.
	Props     map[string]string `json:"pageprops"`
	Langlinks []struct{ Title string }

	section bool // The title redirects to a part of this page, so it names something else.
}

func (p page) isArticle() bool {
	_, disambiguates := p.Props["disambiguation"]
	return p.Title != "" && p.Space == articleSpace && !p.Missing && !p.Invalid && !p.Redirect && !disambiguates
}

// translation returns the title in the other language, unless that is only a part of a page.
func (p page) translation() string {
	if len(p.Langlinks) == 0 || strings.Contains(p.Langlinks[0].Title, "#") {
		return ""
	}
	return p.Langlinks[0].Title
}

// resolve follows each title to its page, with its link to the language other.
func (w *wiki) resolve(ctx context.Context, titles []string, other string) (map[string]page, error) {
	titles = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(titles))), func(title string) bool {
		return title == "" || strings.ContainsAny(title, "|#\x1f") // No title has these, and the API would split at them.
	})
	pages := map[string]page{}
	for len(titles) > 0 {
		n := min(len(titles), maxTitles)
		for n > 1 && len(url.QueryEscape(strings.Join(titles[:n], "|"))) > maxTitleBytes {
			n--
		}
		if err := w.resolveBatch(ctx, titles[:n], other, pages); err != nil {
			return nil, err
		}
		titles = titles[n:]
	}
	return pages, nil
}

func (w *wiki) resolveBatch(ctx context.Context, titles []string, other string, into map[string]page) error {
	type move struct {
		From, To, ToFragment, ToInterwiki string
		FromEncoded                       bool
	}
	parts, err := query[struct {
		Normalized, Redirects []move
		Pages                 []page
	}](ctx, w, url.Values{
		"titles": {strings.Join(titles, "|")}, "redirects": {"1"}, "prop": {"info|langlinks|pageprops"},
		"inprop": {"url"}, "lllang": {other}, "lllimit": {"max"}, "ppprop": {"disambiguation"},
	})
	moves, pages := map[string]move{}, map[string]page{}
	for _, part := range parts {
		for _, m := range slices.Concat(part.Normalized, part.Redirects) {
			if m.FromEncoded {
				m.From, _ = url.PathUnescape(m.From)
			}
			if m.ToInterwiki != "" {
				m.To = ""
			}
			moves[m.From] = m
		}
		for _, p := range part.Pages {
			if earlier, continued := pages[p.Title]; continued {
				earlier.Langlinks = append(earlier.Langlinks, p.Langlinks...)
				p = earlier
			}
			pages[p.Title] = p
		}
	}
	for _, title := range titles {
		at, section := title, false
		for range len(moves) {
			if m, moved := moves[at]; moved {
				at, section = m.To, section || m.ToFragment != ""
			}
		}
		p := pages[at]
		p.section = section
		into[title] = p
	}
	return err
}

// members returns the titles in a category and in its subcategories down to depth. Going
// level by level reaches each category by its shortest path, and only once.
func (w *wiki) members(ctx context.Context, category string, depth int, other string) (titles []string, err error) {
	visited := map[string]bool{}
	for level := []string{"Category:" + category}; len(level) > 0 && depth >= 0; depth-- {
		pages, err := w.resolve(ctx, level, other)
		if err != nil {
			return nil, err
		}
		var below []string
		for _, name := range level {
			if pages[name].Space != categorySpace {
				continue
			}
			// A category that redirects can still have members of its own.
			for _, title := range []string{pages[name].Title, name} {
				key := strings.SplitN(title, ":", 2)[1] // Without the prefix, which each wiki translates.
				if visited[key] {
					continue
				}
				visited[key] = true
				articles, categories, err := w.list(ctx, title)
				if err != nil {
					return nil, err
				}
				titles, below = append(titles, articles...), append(below, categories...)
			}
		}
		level = below
	}
	return titles, nil
}

func (w *wiki) list(ctx context.Context, category string) (articles, categories []string, err error) {
	parts, err := query[struct{ CategoryMembers []page }](ctx, w, url.Values{
		"list": {"categorymembers"}, "cmtitle": {category}, "cmtype": {"page|subcat"}, "cmprop": {"title"}, "cmlimit": {"max"},
	})
	for _, part := range parts {
		for _, member := range part.CategoryMembers {
			switch member.Space {
			case articleSpace:
				articles = append(articles, member.Title)
			case categorySpace:
				categories = append(categories, member.Title)
			}
		}
	}
	return articles, categories, err
}
