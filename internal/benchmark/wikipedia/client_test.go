package wikipedia

import (
	"testing"
	"time"
)

func TestWikimediaGetsAtMost200RequestsAMinute(t *testing.T) {
	for api, want := range map[string]time.Duration{
		"https://ar.wikipedia.org/w/api.php": 300 * time.Millisecond, "https://www.wikidata.org/w/api.php": 300 * time.Millisecond,
		"http://127.0.0.1:8080/wikipedia.org": time.Millisecond,
	} {
		r := &run{wikis: [2]*wiki{{api: api, pause: time.Millisecond}}}
		if r.connect(time.Minute); r.wikis[0].pause != want {
			t.Errorf("%s: a pause of %s", api, r.wikis[0].pause)
		}
	}
}
