package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"caravan/internal/benchmark/table"
	"caravan/internal/testenv"
)

// rows returns some columns of a table, with " | " between cells.
func (s *site) rows(name string, columns ...string) (rows []string) {
	s.Helper()
	t, err := table.Read(filepath.Join(s.dir, name), columns...)
	testenv.Must(s, err)
	for _, row := range t.Rows {
		rows = append(rows, strings.Join(row.Cells(columns...), " | "))
	}
	return rows
}

func (s *site) same(got []string, want ...string) {
	s.Helper()
	if !slices.Equal(got, want) {
		s.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

const manyClubs = 510 // The API lists 500 at a time.

func arabicPages() map[string]string {
	pages := map[string]string{
		"مندي (طعام)":         "'''مندي''' طبق من الأرز.<sup class=\"reference\">[1]</sup>\n{|\n|\nصندوق\n|}\n== أصل ==\nيطهى مندي في حفرة.[[تصنيف:مطبخ يمني]][[تصنيف:مطبخ سوري]][[en:Mandi (food)]]",
		"كبة":                 "كبة طبق.[[en:Kibbe]]",
		"كبه":                 "#REDIRECT [[كبة]]\n[[تصنيف:مطبخ سوري]]",
		"كبة نية":             "#REDIRECT [[كبة#نية]]\n[[تصنيف:مطبخ سوري]]",
		"مكسور":               "#REDIRECT [[لا شيء]]\n[[تصنيف:مطبخ سوري]]",
		"=1+1":                "نص.[[تصنيف:مطبخ سوري]]",
		"قالب:مطبخ":           "<noinclude>[[تصنيف:مطبخ سوري]]</noinclude>",
		"تصنيف:مطبخ سوري":     "[[تصنيف:حلويات]]", // A cycle.
		"تصنيف:حلويات":        "[[تصنيف:مطبخ سوري]]",
		"تصنيف:كعك":           "[[تصنيف:حلويات]]",
		"هريسة":               "هريسة حلوى.[[تصنيف:حلويات]][[en:Sweets#Harissa]]",
		"معمول":               "معمول كعك.[[تصنيف:كعك]]",
		"تصنيف:ممثلون سوريون": "#REDIRECT [[:تصنيف:ممثلو سوريا]]",
		"عبد الله نمر (ممثل)": "ممثل.[[تصنيف:ممثلو سوريا]][[en:Abdullah Nimr]]",
		"ليلى نمر":            "ممثلة.[[تصنيف:ممثلو سوريا]][[en:Layla Nimr (actress)]]",
	}
	for i := range manyClubs {
		pages[fmt.Sprint("نادي ", i)] = "[[تصنيف:أندية كرة قدم في اليمن]]"
	}
	return pages
}

// watched stands in front of a wiki. It checks the etiquette, and lets a test interfere.
type watched struct {
	*httptest.Server
	mu        sync.Mutex
	answered  map[string]int
	interfere func(w http.ResponseWriter, r *http.Request, answered int) (handled bool)
}

func watch(t *testing.T, api string) *watched {
	target, err := url.Parse(strings.TrimSuffix(api, "/api.php"))
	testenv.Must(t, err)
	w, proxy := &watched{answered: map[string]int{}}, httputil.NewSingleHostReverseProxy(target)
	var open atomic.Int32
	w.Server = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if open.Add(1) > 1 || r.FormValue("maxlag") != "5" || !strings.HasPrefix(r.UserAgent(), "caravan/") || !strings.Contains(r.UserAgent(), "(me@example.org)") {
			t.Errorf("%d requests at once, by %q: %s", open.Load(), r.UserAgent(), r.URL)
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		answer := httptest.NewRecorder()
		if w.interfere == nil || !w.interfere(answer, r, len(w.answered)) {
			w.answered[r.URL.RawQuery]++
			r.Header.Del("Accept-Encoding")
			proxy.ServeHTTP(answer, r)
		}
		open.Add(-1)
		out.WriteHeader(answer.Code)
		_, _ = out.Write(answer.Body.Bytes())
	}))
	t.Cleanup(w.Close)
	return w
}

func TestCollectWikipedia(t *testing.T) {
	s := emptySite(t)
	arabic := watch(t, s.startWiki("ar", "en", arabicPages()))
	english := s.startWiki("en", "ar", map[string]string{
		"Mandi (food)": "Mandi is rice & meat.", "Mandi": "Mandi is a town.", "Kibbe": "#REDIRECT [[Kibbeh]]", "Kibbeh": "Kibbe is a dish.",
		"Kubba": "Kubba is a dome.",
	})
	s.write("countries.csv", "Country;Country_ar;Adjective\nSyria;سوريا;سوري / سوريون\nYemen;اليمن;يمني\n")
	source := []string{"--api", arabic.URL + "/api.php", "--api", english, "--contact", "me@example.org", "--pause", "0"}
	collect := func(args ...string) []string {
		return slices.Concat([]string{"collect", "wikipedia", "--countries", "countries.csv", "--out", "found.csv"}, source, args)
	}

	t.Log("it waits out a real maxlag error and a 503, and goes on after kill -9")
	started, faults := make(chan *process, 1), 0
	arabic.interfere = func(w http.ResponseWriter, r *http.Request, answered int) bool {
		switch faults++; {
		case faults == 1:
			r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "maxlag=5", "maxlag=-2", 1) // A wiki without replicas has a lag of -1.
		case faults == 4:
			w.WriteHeader(http.StatusServiceUnavailable)
			return true
		case answered == 12:
			arabic.interfere = nil
			(<-started).signal(syscall.SIGKILL)
			return true
		}
		return false
	}
	killed := s.start(collect("--types", "food,names")...)
	started <- killed
	killed.wait()
	s.has("the log", killed.errOut.String(), "(maxlag)") // A second wait within the minute is not logged.
	s.says("left out 1 titles", collect("--types", "food,names")...)
	for query, times := range arabic.answered {
		if times > 1 {
			t.Errorf("asked %d times: %s", times, query)
		}
	}
	s.same(s.rows("found.csv", "type", "culture", "country", "ar", "en", "article_ar", "article_en"),
		"food |  | Syria | =1+1 |  | نص. | ",
		"food |  | Syria | كبة | Kibbe | كبة طبق. | Kibbe is a dish.",
		"food |  | Syria | كبة نية |  |  | ",
		"food |  | Syria; Yemen | مندي | Mandi | مندي طبق من الأرز.\nيطهى مندي في حفرة. | Mandi is rice & meat.",
		"food |  | Syria | هريسة |  | هريسة حلوى. | ",
		"names |  | Syria | عبد |  |  | ", "names |  | Syria | عبد الله |  |  | ",
		"names |  | Syria | ليلى | Layla |  | ", "names |  | Syria | ليلى نمر | Layla Nimr |  | ")
	if left, _ := filepath.Glob(filepath.Join(s.dir, "*found.csv?*")); len(left) > 0 || strings.Contains(s.read("found.csv"), ",=1+1") {
		t.Errorf("it left %q, or wrote a formula", left)
	}

	for depth, want := range map[string]int{"0": 4, "1": 5, "50": 6} {
		s.says(fmt.Sprint(want, " candidates"), collect("--types", "food", "--no-text", "--depth", depth)...)
	}
	s.says(fmt.Sprint(manyClubs, " candidates"), collect("--types", "sports", "--no-text")...)
	s.fails("has no article in any of the categories", collect("--types", "religious")...)
	s.fails(`needs a value under "people"`, collect("--patterns", s.write("patterns.csv", "type,pattern\nnames,[people]\n"))...)
	s.fails("left alone", collect("--out", "countries.csv")...)

	s.write("b/entities.csv", "type,culture,ar,en\nfood,Arab,مندي (طعام),Mandi\nfood,Arab,كبيبة,Kibbe\nfood,Western,بيتزا,Pizza|Mandi\nfood,Arab,كبة,Kubba\nfood,Arab,كبه,Kibbeh\n")
	s.write("b/contexts.csv", contexts)
	s.says("articles for 3 of 5 en spellings", append([]string{"collect", "articles", "--out", "articles.csv", "b"}, source...)...)
	s.same(s.rows("articles.csv", "title", "text"), "Kibbe | Kibbe is a dish.", "Kibbeh | Kibbe is a dish.", "Mandi | Mandi is rice & meat.")
}

func TestCollectOSM(t *testing.T) {
	s := newSite(t)
	object := func(kind string, id int, place, names string) string {
		tags := fmt.Sprintf(`<tag k="place" v="%s"/>`, place)
		for pair := range strings.SplitSeq(names, ",") {
			key, value, _ := strings.Cut(pair, "=")
			tags += fmt.Sprintf(`<tag k="%s" v="%s"/>`, key, value)
		}
		return fmt.Sprintf(`<%s id="%d" version="1"%s>%s</%[1]s>`+"\n", kind, id, map[string]string{"node": ` lat="1" lon="2"`}[kind], tags)
	}
	xml := `<?xml version="1.0" encoding="UTF-8"?><osm version="0.6">` + object("node", 1, "city", "name:ar=بيروت,name:en=Beirut")
	for id := 2; id < 20_000; id++ { // Several blocks of PBF.
		xml += fmt.Sprintf(`<node id="%d" version="1" lat="1" lon="2"/>`, id)
	}
	xml += object("node", 20_001, "town", "name:ar=بنت جبيل,name:en=Bint Jbeil") + object("node", 20_002, "hamlet", "name:ar=عين,name:en=Ain") +
		object("node", 20_003, "village", "name=صور,name:en=Tyre;Sour") + object("node", 20_004, "suburb", "name:ar= الحمرا&#x200f;,name:en=Al &quot;Hamra&quot;") +
		object("way", 1, "neighbourhood", "name:ar=رأس,name:en=@Ras") + object("relation", 1, "city", "name:ar=بيروت,name:en=Beirut") + "</osm>"
	s.spawn(nil, testenv.Program(t, "osmium"), "cat", s.write("map.osm", xml), "-o", "map.osm.pbf").succeeds()
	collect := func(out string, args ...string) []string {
		return append([]string{"collect", "osm", "--country", "Lebanon", "--culture", "Arab", "--out", out}, args...)
	}
	s.says("3 of 6 places added", collect("xml.csv", "map.osm")...)
	s.run(collect("b/entities.csv", "map.osm.pbf")...)
	clean := s.read("xml.csv")
	if s.read("b/entities.csv") != clean || strings.Contains(clean, ",@") {
		t.Errorf("from XML:\n%s\nfrom PBF:\n%s", clean, s.read("b/entities.csv"))
	}
	s.same(s.rows("xml.csv", "type", "culture", "country", "ar", "en"),
		"locations | Arab | Lebanon | بيروت | Beirut", `locations | Arab | Lebanon | الحمرا | Al "Hamra"`, "locations | Arab | Lebanon | رأس | @Ras")

	t.Log("a bad file changes nothing, and a second good one adds to the table")
	pbf := s.read("map.osm.pbf")
	for name, content := range map[string]string{"cut.osm": xml[:len(xml)-20], "cut.osm.pbf": pbf[:len(pbf)-20], "page.osm": "<html></html>", "empty.osm.pbf": "", "xml.osm.pbf": xml, "map.osm.bz2": "BZh"} {
		s.fails("reading "+name, collect("xml.csv", filepath.Base(s.write(name, content)))...)
	}
	s.fails("Lebanon is Arab here", collect("xml.csv", "--culture", "Western", "map.osm")...)
	if entries, _ := os.ReadDir(s.dir); s.read("xml.csv") != clean || strings.HasPrefix(entries[0].Name(), ".") {
		t.Error("the table changed, or a part of one was left")
	}
	s.says("2 of 6 places added, to 3 earlier rows", collect("b/entities.csv", "--all-names", "--local", "ar", "map.osm.pbf")...)
	s.write("b/contexts.csv", contexts)
	s.run("load", "b")
	s.expect("SELECT text FROM entities WHERE lang = 'en' ORDER BY text", "@Ras", `Al "Hamra"`, "Beirut", "Bint Jbeil", "Tyre")
}
