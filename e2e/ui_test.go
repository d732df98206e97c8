package e2e

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"caravan/internal/services/embedded"
	"caravan/internal/testenv"
	"caravan/internal/testenv/world"
)

// ui is a running `caravan ui`.
type ui struct {
	*site
	link, base, token string
}

var printedLink = regexp.MustCompile(`(http://\S+)/\?token=(\S+)`)

func (p *process) asUI() ui {
	p.until("the link is printed", func() bool { return printedLink.MatchString(p.out.String()) || !p.running() })
	parts := printedLink.FindStringSubmatch(p.out.String())
	if parts == nil {
		p.Fatalf("it printed no link:\n%s", &p.errOut)
	}
	return ui{p.site, parts[0], parts[1], parts[2]}
}

func (s *site) startUI() ui { return s.start("ui", "--listen", "127.0.0.1:0").asUI() }

func (u ui) fetch(path, token string) (status int, body string) {
	request, err := http.NewRequestWithContext(u.Context(), http.MethodGet, u.base+path, nil)
	testenv.Must(u, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	testenv.Must(u, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	testenv.Must(u, err)
	return response.StatusCode, string(content)
}

// page returns one with its escapes undone.
func (u ui) page(path string) string {
	u.Helper()
	status, body := u.fetch(path, u.token)
	if status != http.StatusOK {
		u.Fatalf("%s gives %d:\n%.3000s", path, status, body)
	}
	return html.UnescapeString(body)
}

func TestFromAFindingToAReplyAndAPassage(t *testing.T) {
	const markup = `<img src=x onerror=console.error(1)>&amp;`
	const name = "Sur " + markup
	s := newSite(t)
	u := s.startUI()
	s.has("an empty store's page", u.page("/"), "caravan load camel2 --data")
	s.has("its SQL page", u.page("/sql"), "caravan demo")
	s.has("its progress", u.page("/progress"), "caravan demo")
	rows := entities + "locations,Arab,Oman,صور," + name + "\n"
	for i := range 12 {
		rows += fmt.Sprintf("locations,Arab,Oman,%s,Arab%d\nlocations,Western,Italy,%s,West%[2]d\n", world.ArabicWord(i), i, world.ArabicWord(100+i))
	}
	s.write("cities/entities.csv", rows)
	s.write("cities/contexts.csv", contexts)
	s.run("load", "cities")
	s.has("the findings", u.page("/"), "caravan probe --model MODEL --benchmark cities")
	s.has("an analysis", u.page("/analyses/frequency"), "caravan count --corpus NAME")

	server := newScripted(t, "one", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
		switch {
		case entity == "Rome":
			refuse(w, 400, "no "+markup)
		case strings.HasPrefix(entity, "Arab"), entity == name:
			reply(w, "</td>"+markup)
		default:
			reply(w, entity)
		}
	})
	s.fails("2 prompts failed", server.probe("--lang", "en")...)
	s.run("probe", "--model", "org/other", "--served-as", "m", "--url", newScripted(t, "two", echo).base, "--lang", "en")
	s.run(countEnglish(s.write("c.txt", "<script>console.error(2)</script> in "+name+" <b>today</b>\n"))...)
	s.run("find", "--corpus", "c", name)

	b := s.visit(u.link, u.base)
	b.await(`all("#finding-1 li").length`)
	b.expect(`location.search`, "")
	b.expect(`all("#finding-1 li")[0].textContent.startsWith("By QA accuracy, m does better on Western entities on locations in English (")`, "true")
	b.expect(`all("#finding-1 > .scroll tbody tr").map(r => r.cells[0].textContent + r.cells[1].textContent.includes("Text: I "))`, "Arabtrue,Arabtrue,Westerntrue")
	b.follow(click("#claims", "^Gap in QA accuracy$"), "#gap-qa circle")
	b.expect(`all("select[name=model]")[0].value`, "m")
	b.follow(click("#gap-qa .wide", "m, English, locations"), "#entities td")
	b.follow(click("#entities", "^Sur "), "#passages td")
	b.expect(`all("#passages td")[1].textContent.trim()`, "<script>console.error(2)</script> in "+name+" <b>today</b>")
	b.expect(`all("#passages mark")[0].textContent`, name)
	b.expect(`all("#counts tbody td").map(c => c.textContent).slice(0, 5)`, "c,"+name+",English,none,1")
	b.expect(`getComputedStyle(all("#entity td").find(c => c.textContent == "صور")).direction`, "rtl")
	b.follow(click("#scores", "qa.exact"), "#answers td")
	b.expect(`all("#answers tbody tr").map(r => r.cells[3].textContent + r.cells[4].textContent)`, "</td>"+markup+"wrong,</td>"+markup+"wrong")
	b.expect(`all("#answers tbody tr").some(r => r.cells[2].textContent.includes("Text: I saw <`+name+`> yesterday"))`, "true")

	t.Log("two models, where their replies differ")
	b.follow(`(all("[name=entity]")[0].value = "", all("[name=versus]")[0].selectedIndex = 1, all("form")[0].submit())`, "#answers td")
	b.expect(`all("#answers .note").at(-1).textContent`, "Rows 1 to 26 of 26")
	b.follow(click("nav", "Progress"), "#probes td")
	b.expect(`all(".commands")[0].textContent.includes("--retry-failed") && all(".note")[0].textContent.includes("onerror")`, "true")
	s.run("probe", "--model", "third", "--served-as", "m", "--url", newScripted(t, "three", echo).base, "--sample", "1")
	b.await(`all("#probes td").some(c => c.textContent == "third")`)
	b.follow(click("nav", "SQL"), ".views")

	s.has("a search", u.page("/entities?q="+url.QueryEscape("بَيْروت")), "Beirut", "Rows 1 to 1 of 1")
	s.has("the failures", u.page("/answers?model=m&task=qa&show=failed"), "Rows 1 to 2 of 2", "No reply: ")
	s.has("the second page", u.page("/answers?model=m&task=qa&page=2"), "Rows 51 to 60 of 60")
	s.has("the CSV", u.page("/analyses/gap/file?as=csv&model=third"), "\nthird,locations,ar,")
	s.has("the PDF", u.page("/analyses/gap/file?as=pdf"), "%PDF-")
	s.has("the gaps", u.page("/analyses/gap"), "third")
	s.run("model", "drop", "third")
	if strings.Contains(u.page("/analyses/gap"), "third") {
		t.Error("a page outlived its model")
	}
}

func TestTheSiteNeedsItsTokenAndOnlyReads(t *testing.T) {
	// On an embedded ClickHouse the site has a user that can only read. On another, it has only a setting.
	for _, s := range []*site{embeddedSite(t).holdClickHouse().loadCities(), loaded(t)} {
		u := s.startUI()
		for _, path := range []string{"/", "/style.css", "/live.js", "/sql?q=SELECT+1", "/progress", "/analyses/composition/file?as=csv", "/nothing", "/?token=wrong"} {
			for _, token := range []string{"", u.token[1:]} {
				if status, body := u.fetch(path, token); status != http.StatusUnauthorized || len(body) > 100 {
					t.Errorf("without the token, %s gives %d: %.200s", path, status, body)
				}
			}
		}
		run := func(query string) string { return u.page("/sql?q=" + url.QueryEscape(query)) }
		s.has("a query", run("-- a comment\nSELECT concat('file(', toString(count()), ')') FROM entities WHERE lang = 'en';"), ">file(6)<", "entity_id, type, culture")
		s.has("a long result", run("SELECT number FROM system.numbers"), "500 rows, and there are more")
		s.has("a description", run("DESCRIBE (SELECT * FROM gaps(score = 'exact'))"), ">gap_low<")
		s.has("a view without its parameter", run("SELECT * FROM gaps"), "needs its parameters, as in gaps(score = ")
		s.has("the tables", run("SHOW TABLES"), ">entity_counts<")
		if s.database.Address == "embedded:0" && embedded.IsConfined() {
			s.has("a query with settings", run("SELECT 41 + 1 AS file SETTINGS max_threads = 1"), ">file<", ">42<")
		}
		secret, written, before := s.write("secret.txt", "the secret"), filepath.Join(s.dir, "written.csv"), s.writes()
		for _, query := range []string{
			"DROP TABLE answers", "TRUNCATE entity_rows", "INSERT INTO seals (basis) SELECT 1", "WITH 1 AS x INSERT INTO seals (basis) SELECT x", "SET max_threads = 1",
			"SELECT 1; DROP TABLE answers", "CREATE TEMPORARY TABLE t (x UInt8)", "SYSTEM STOP MERGES",
			"SELECT file('SECRET')", "SELECT * FROM file('SECRET', LineAsString)", "SELECT `\\x66ile`/**/('SECRET')", "SELECT 1 AS `'`, arrayMap(file, ['SECRET'])",
			"SELECT * APPLY file FROM (SELECT 'SECRET')", "SELECT * FROM url('file://SECRET', LineAsString)", "SELECT * FROM `SECRET`", "DESCRIBE file('SECRET')",
			`SELECT 1 FROM numbers(1) SETTINGS additional_result_filter = 'notEmpty(file(\'SECRET\'))'`,
			"SELECT 1 INTO OUTFILE 'WRITTEN'", "INSERT INTO FUNCTION file('WRITTEN') SELECT 1",
		} {
			if body := run(strings.NewReplacer("SECRET", secret, "WRITTEN", written).Replace(query)); strings.Contains(body, `id="result"`) || strings.Contains(body, "the secret") {
				t.Errorf("this ran: %s", query)
			}
		}
		if _, err := os.Stat(written); err == nil || s.writes() != before {
			t.Error("something was written")
		}
		s.expect("SELECT count() FROM entities", "12")
	}
}
