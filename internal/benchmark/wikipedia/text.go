package wikipedia

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"
)

// text returns an article's paragraphs, one a line, or "" if p is not a whole article.
func (w *wiki) text(ctx context.Context, p page) (string, error) {
	if !p.isArticle() || p.section {
		return "", nil
	}
	return remember(w.journal, w.api+" "+p.Title, func() (string, error) {
		var reply struct{ Parse struct{ Text string } }
		err := w.call(ctx, url.Values{"action": {"parse"}, "page": {p.Title}, "prop": {"text"}, "disablelimitreport": {"1"}}, &reply)
		if refused := new(*refusal); errors.As(err, refused) && (*refused).Code == "missingtitle" {
			return "", nil // Deleted since it was listed.
		} else if err != nil {
			return "", err
		}
		return paragraphs(reply.Parse.Text)
	})
}

// paragraphs leaves out headings, lists, boxes, captions and footnote marks, which are not sentences.
func paragraphs(html string) (string, error) {
	document, err := goquery.NewDocumentFromReader(strings.NewReader(html))
	if err != nil {
		return "", err
	}
	document.Find("table, figure, style, script, math, .thumb, .reference, .references, .noprint, #coordinates").Remove()
	document.Find("br").ReplaceWithHtml(" ")
	var lines []string
	for _, p := range document.Find("p").EachIter() {
		if line := strings.Join(strings.Fields(p.Text()), " "); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n"), nil
}
