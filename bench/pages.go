package main

import (
	"fmt"
	"html"
	"io"
	"log"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

var analysisLink = regexp.MustCompile(`href="(/analyses/[^"]*)"`)

func (f folder) timePages(about string) {
	ui := f.command("ui", "--listen", "127.0.0.1:0")
	said := must(ui.StdoutPipe())
	check(ui.Start())
	defer stop(ui)
	var link string
	must(fmt.Fscanf(said, "Open %s", &link))
	base, token, _ := strings.Cut(link, "/?token=")
	open := func(path string) (body string, seconds float64) {
		started := time.Now()
		request := must(http.NewRequest(http.MethodGet, base+html.UnescapeString(path), nil))
		request.Header.Set("Authorization", "Bearer "+token)
		response := must(http.DefaultClient.Do(request))
		body = string(must(io.ReadAll(response.Body)))
		if response.Body.Close(); response.StatusCode != http.StatusOK {
			log.Fatalf("%s: %s\n%s", path, response.Status, body)
		}
		return body, time.Since(started).Seconds()
	}
	w := table("The pages of caravan ui, "+about, "page\tpages\tfirst time, median seconds\tthe slowest\tagain, the slowest")
	measure := func(name string, paths ...string) (last string) {
		var first, again []float64
		slowest := ""
		for _, path := range paths {
			_, seconds := open(path)
			if first = append(first, seconds); seconds == slices.Max(first) {
				slowest = path
			}
			last, seconds = open(path)
			again = append(again, seconds)
		}
		fmt.Fprintf(w, "%s\t%d\t%.2f\t%.2f\t%.2f\t%.60s\n", name, len(paths), median(first), slices.Max(first), slices.Max(again), slowest)
		return last
	}
	links := func(body string, has string) (paths []string) {
		for _, match := range analysisLink.FindAllStringSubmatch(body, -1) {
			if strings.Contains(match[1], has) {
				paths = append(paths, match[1])
			}
		}
		return paths
	}
	measure("findings, from the command's start", "/")
	measure("an analysis", links(measure("the list of analyses", "/analyses"), "")...)
	frequency, _ := open("/analyses/frequency")
	measure("a point's entities", links(frequency, "/entities?")[:5]...)
	measure("a search", "/entities?q=abu", "/entities?q=%D8%A8%D9%86", "/entities")
	measure("an entity", strings.Fields(f.run("sql", `SELECT concat('/entity?id=', entity_id) FROM entity_counts
		WHERE corpus = 'ar' AND entity_id IN (SELECT entity_id FROM cbs_by_entity) ORDER BY n_word DESC LIMIT 20`))...)
	measure("answers", "/answers?run=qa:causal-0", "/answers?run=qa:causal-1&show=wrong&page=500", "/answers?run=qa:causal-0&versus=qa:causal-1",
		"/answers?run=ner:tagger-0&versus=ner:tagger-1", "/answers?run=infill:causal-0", "/answers?run=qa:causal-2&q=abu")
	measure("progress", "/progress")
	measure("SQL", "/sql?q=SELECT+*+FROM+probes")
	check(w.Flush())
}
