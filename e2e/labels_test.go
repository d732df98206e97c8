package e2e

import (
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"caravan/internal/testenv"
)

const longModel = "an-organization-with-a-long-name/and-a-folder/m"

// treatedTowns has a model that is wrong on every Arab town, and wrong in other words on two of them under a treatment.
func treatedTowns(t *testing.T, stall func(*http.Request)) (*site, *scripted) {
	s := newSite(t)
	rows := "type,culture,en\nlocations,Arab,Mas`udah\nlocations,Western,St. Peter\nlocations,Western,Nørresundby\n"
	for i := range 11 {
		rows += fmt.Sprintf("locations,Arab,Arab%d\nlocations,Western,West%[1]d\n", i)
	}
	s.write("towns/entities.csv", rows)
	s.write("towns/contexts.csv", "task,type,en\nqa,locations,I saw <[MASK]>\n")
	s.run("load", "towns")
	server := newScripted(t, "one", func(w http.ResponseWriter, r *http.Request, entity string, call int) {
		switch stall(r); {
		case entity == "little West0" && call == 1:
			refuse(w, 400, "not now")
		case entity == "little Arab1", entity == "little Arab2":
			reply(w, "a village")
		case strings.Contains(entity, "Arab"):
			reply(w, "nothing")
		default:
			reply(w, strings.TrimPrefix(entity, "little "))
		}
	})
	s.fails("1 prompt failed", "probe", "--model", longModel, "--served-as", "m", "--url", server.base, "--treatment", s.write("mine/little.yaml", "name: nick\nbefore: 'little '"))
	return s, server
}

func TestPagesSayWhatTheyShowAndLeadThere(t *testing.T) {
	var stalls, isStalled atomic.Bool
	s, server := treatedTowns(t, func(r *http.Request) {
		if stalls.Load() {
			isStalled.Store(true)
			<-r.Context().Done()
		}
	})
	u := s.startUI()
	b := s.visit(u.link, u.base)
	open := func(path, selector string) { b.follow(fmt.Sprintf("location = %q", path), selector) }

	t.Log("the surest verdicts come first, and a header sorts them")
	b.await(`all("#claims td").length`)
	b.expect(`all("#claims tbody tr").map(r => r.cells[0].textContent)[0]`, "clear")
	b.expect(`(all("#claims th button")[5].click(), all("#claims tbody tr").map(r => parseFloat(r.cells[5].textContent)).every((n, i, all) => !(n < all[i - 1])))`, "true")

	t.Log("a menu applies at once, and after Back it agrees with the heading and the file")
	open("/analyses/gap", "#numbers dd")
	b.follow(`(all("[name=score]")[0].value = "qa.contains", all("[name=score]")[0].dispatchEvent(new Event("change", {bubbles: true})))`, "#numbers td")
	const shown = `[all("h1")[0].textContent, all("[name=score]")[0].value]`
	b.expect(shown, "QA accuracy by type (score qa.contains),qa.contains")
	b.eval("history.back()")
	b.await(shown + ` == "QA accuracy by type (score qa.exact),qa.exact"`)
	s.has("the table's caption", u.page("/analyses/gap/file?as=tex&score=qa.lenient"), "(score qa.lenient)")
	if name := u.fileName("/analyses/gap/file?as=csv&score=qa.lenient"); name != "gap-qa.lenient.csv" {
		t.Errorf("the file is named %s", name)
	}

	t.Log("a treatment's point has its entities, and the replies that differ are not the scores that do")
	open("/analyses/treatments", "#treatments-qa circle")
	b.follow(click("#treatments-qa .wide", "Western, nick"), "#entities td")
	b.expect(`all("#entities tbody tr").length`, "12")
	const both = "/answers?task=qa&treatment=nick"
	s.has("the replies", u.page(both), "Rows 1 to 2 of 2", "a village")
	s.has("the scores", u.page(both+"&show=different"), "No answer matches")
	s.has("a search of the second run", u.page(both+"&show=all&q=nothing"), "Rows 1 to 11 of 11")
	untreated := strings.TrimSpace(s.sql("SELECT prompt_set FROM probes WHERE treatment = ''"))
	treated := strings.TrimSpace(s.sql("SELECT prompt_set FROM probes WHERE treatment != ''"))
	s.has("the second run's failure", u.page("/answers?show=failed&"+url.Values{"run": {untreated + ":" + longModel}, "versus": {treated + ":" + longModel}}.Encode()), "Rows 1 to 1 of 1")
	s.has("an entity's treated replies", u.page("/entity?id="+strings.TrimSpace(s.sql("SELECT entity_id FROM entities WHERE text = 'Arab1'"))), "a village")

	for typed, stored := range map[string]string{"Mas'udah": "Mas`udah", "Masudah": "Mas`udah", "St Peter": "St. Peter", "Norresundby": "Nørresundby"} {
		s.has("a search for "+typed, u.page("/entities?q="+url.QueryEscape(typed)), ">"+stored+"<", "Rows 1 to 1 of 1")
	}
	if status, _ := u.fetch("/answers?run=gone", u.token); status != http.StatusNotFound {
		t.Errorf("a run that is gone gives %d", status)
	}
	s.has("a page past the end", u.page("/answers?page=99"), "First page")
	s.has("the tabs", u.page("/analyses/gap?score=qa.lenient"), `href="/answers?score=qa.lenient"`)

	t.Log("no number is off the edge")
	for _, width := range []int64{390, 1280} {
		testenv.Must(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 800)))
		for _, path := range []string{"/", "/analyses/treatments", both, "/progress"} {
			open(path, "td")
			b.expect(fmt.Sprintf(`%q && all("td").filter(c => c.checkVisibility() && c.getBoundingClientRect().right > %d).length`, path, width), "0")
		}
	}

	t.Log("the commands that Progress prints work, and it goes on following while one is selected")
	runPrinted := func() {
		s.spawn(nil, "sh", "-c", binary+strings.TrimPrefix(b.eval(`all(".commands")[0].textContent`), "caravan")).succeeds()
	}
	b.expect(`all(".commands + .copy").length > 0`, "true")
	b.eval(`getSelection().selectAllChildren(all(".commands")[0])`)
	runPrinted()
	b.await(`all("#probes td").filter(c => c.textContent.includes("25 of 25")).length == 2`)
	b.eval("getSelection().empty()")
	stalls.Store(true)
	probe := s.start(server.probe()...)
	s.until("the model is called", isStalled.Load)
	probe.signal(syscall.SIGINT)
	b.await(`all("#probes td").some(c => c.textContent == "Stopped")`)
	stalls.Store(false)
	runPrinted()
	s.expect("SELECT sum(unanswered) FROM probes", "0")
}

func (u ui) fileName(path string) string {
	request, err := http.NewRequestWithContext(u.Context(), http.MethodGet, u.base+path, nil)
	testenv.Must(u, err)
	request.Header.Set("Authorization", "Bearer "+u.token)
	response, err := http.DefaultClient.Do(request)
	testenv.Must(u, err)
	defer response.Body.Close()
	_, parameters, _ := mime.ParseMediaType(response.Header.Get("Content-Disposition"))
	return parameters["filename"]
}
