package wikipedia

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"time"

	"caravan/internal/base/version"
	"caravan/internal/benchmark/table"
)

const wikipediaAPI = "https://{lang}.wikipedia.org/w/api.php"

// Source says which wikis to ask, and how.
type Source struct {
	API     []string      // One api.php for each language, or one with {lang} in it. The default is Wikipedia.
	Contact string        // An address at which the wiki's operators can reach the user.
	Pause   time.Duration // Between requests.
}

// run is one command's wikis, and the table that it writes.
type run struct {
	languages [2]string
	wikis     [2]*wiki // The second is nil if its address is not known.
	out       *table.Writer
}

func (s Source) start(languages [2]string, out string, columns ...string) (r *run, err error) {
	apis := s.API
	switch {
	case out == "":
		return nil, errors.New("--out names the table to write")
	case len(apis) > 2:
		return nil, errors.New("--api takes one address for each of the two languages, or one with {lang} in it")
	case len(apis) == 0 && s.Contact == "":
		return nil, errors.New("Wikimedia asks every program to say who runs it: give an e-mail address or a page with --contact")
	case len(apis) == 0:
		apis = []string{wikipediaAPI, wikipediaAPI}
	case len(apis) == 1 && strings.Contains(apis[0], "{lang}"):
		apis = []string{apis[0], apis[0]}
	case len(apis) == 1 && languages[0] != languages[1]:
		slog.Warn("one language has no wiki, so it gets no article text; give --api a second time", "lang", languages[1])
	}
	r = &run{languages: languages}
	agent := fmt.Sprintf("caravan/%s (%s) Go-http-client", version.String(), strings.Join(strings.Fields(cmp.Or(s.Contact, "no contact given")), " "))
	for i, api := range apis {
		api = strings.ReplaceAll(api, "{lang}", languages[i])
		if u, err := url.Parse(api); err != nil || !strings.HasPrefix(u.Scheme, "http") || u.Host == "" || u.RawQuery != "" {
			return nil, fmt.Errorf("--api takes the address of an api.php, not %q", api)
		}
		r.wikis[i] = &wiki{api: api, agent: agent, pause: s.Pause}
	}
	if r.out, err = table.Create(out, columns...); err != nil {
		return nil, err
	}
	j, err := openJournal(out + ".progress")
	if err != nil {
		r.out.Close()
		return nil, err
	}
	for i := range apis {
		r.wikis[i].journal = j
	}
	return r, nil
}

func (r *run) commit() error {
	if err := r.out.Commit(); err != nil {
		return err
	}
	return r.wikis[0].journal.discard()
}

func (r *run) close() {
	r.out.Close()
	_ = r.wikis[0].journal.Close() // Each entry was synced as it was written.
}
