package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"caravan/internal/testenv"
	"caravan/internal/testenv/world"
)

// The study has every kind of data, so that every figure is drawn.
func TestAWholeStudyInTheReportTheSiteAndTheManual(t *testing.T) {
	s := newSite(t)
	world.New(t, s.database, map[string]int{"locations": 300, "food": 45}).Answer()
	s.sql("INSERT INTO type_pools (type, pool) VALUES ('locations', 'food and beverage')")
	s.checkReport()
	s.checkPoints()
	s.checkManualsQueries()
}

func (s *site) checkReport() {
	output := s.run("report", "--out", "out/report.html", "--export", "out", "--aggregate", "sum", "--pool")
	gap := s.sql(`SELECT concat(model, ' on ', type, ', ', toDecimalString(gap, 1), ' (95% interval ', toDecimalString(gap_low, 1))
		FROM gaps(score = 'exact') ORDER BY gap_low DESC LIMIT 1`)
	s.has("the findings", output, "In Arabic, QA accuracy is clearly higher for Western entities: ", gap, "in these 3 contexts only", "divides into these points",
		"- By ", "does better on Western entities in Arabic (")
	page := s.browse("out/report.html")
	page.expect(`all(".empty").map(e => e.id).sort()`, "languages-infill,languages-ner,languages-qa,treatments-infill,treatments-ner,treatments-qa")
	page.expect(`all(".wide img").filter(i => i.naturalWidth > 0).length`, "36")
	page.expect(`all("#findings .finding").map(f => f.querySelector("tbody").rows.length)`, "3,3,3")
	if csv := s.read("out/gap-qa.csv"); csv != "\uFEFF"+s.run("sql", "--format", "csv", s.read("out/gap-qa.sql")) {
		s.Errorf("the exported SQL does not give the exported CSV:\n%s", csv)
	}
	s.has("the PDF", s.read("out/country-qa.pdf"), "%PDF-")
	s.has("the SVG", s.read("out/country-qa.svg"), "Côte", "Arabic: North Arabian")
	s.has("the SVG", s.read("out/frequency-qa.svg"), "entities in the bin", "100-999", "food and beverage")
	s.has("the LaTeX", s.read("out/gap-qa.tex"), `\multicolumn{3}{c}{large}`, `& Arab & Western & $\Delta$`,
		s.sql(`SELECT concat(' & $', toDecimalString(value, 1), '$ & $', toDecimalString(reference_value, 1), '$ & $', toDecimalString(gap, 1), '$')
			FROM gaps(score = 'exact') WHERE type = 'food' ORDER BY model LIMIT 1`))
	s.typeset("out")
	s.run("report", "--model", "large", "--out", "one.html")
	s.browse("one.html").expect(`[...new Set(all("#gap-qa td:first-child, #prompt-sets td:first-child, #claims td:nth-child(3)").map(c => c.textContent))]`, "large")
	s.fails(`the model "nobody" has no answers`, "report", "--model", "nobody")
	s.fails(`the baseline "nobody" has no answers`, "report", "--baseline", "nobody")
	s.fails(`no corpus named "fa"`, "report", "--corpus", "fa")
}

func (s *site) checkManualsQueries() {
	_, recipes, _ := strings.Cut(s.read(filepath.Join(testenv.Root(), "docs", "sql.md")), "## Ten queries")
	queries := regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(recipes, -1)
	for _, query := range queries {
		if s.sql(query[1]) == "" {
			s.Errorf("no rows from %s", query[1])
		}
	}
	if len(queries) != 10 {
		s.Errorf("the manual has %d queries", len(queries))
	}
}

var (
	analysisLink = regexp.MustCompile(`href="(/analyses/[a-z-]+(?:\?[^"]*)?)"`)
	tableRow     = regexp.MustCompile(`(?m)^<tr><td.*`)
	tableCell    = regexp.MustCompile(`<t[dh][ >].*?</t[dh]>`)
	pointLink    = regexp.MustCompile(`href="([^"]*/entities\?[^"]*)"`)
)

// checkPoints opens every analysis of QA and infilling. Where a row says how many entities it has, its link must list as many.
func (s *site) checkPoints() {
	u, checked := s.startUI(), map[string]bool{}
	for _, analysis := range analysisLink.FindAllStringSubmatch(u.page("/analyses"), -1) {
		if strings.Contains(analysis[1], "score=ner") {
			continue
		}
		body := u.page(analysis[1])
		_, head, _ := strings.Cut(body, "<thead>")
		head, _, _ = strings.Cut(head, "</thead>")
		rows := tableRow.FindAllString(body, -1)
		for column, header := range tableCell.FindAllString(head, -1) {
			if !strings.HasSuffix(header, ">Entities</th>") || !pointLink.MatchString(rows[0]) {
				continue
			}
			for _, row := range []string{rows[0], rows[len(rows)-1]} {
				size := strings.TrimSpace(withoutTags(tableCell.FindAllString(row, -1)[column]))
				s.has(analysis[1], u.page(pointLink.FindStringSubmatch(row)[1]), " of "+size+"</p>")
			}
			checked[strings.Split(analysis[1], "?")[0]] = true
		}
	}
	// These give their prompts, and an entity has three.
	for _, kind := range []string{"matched", "robustness"} {
		body := u.page("/analyses/" + kind + "?score=qa.exact&model=large")
		column := slices.IndexFunc(tableCell.FindAllString(body, -1), func(header string) bool { return strings.HasSuffix(header, ">n</th>") })
		rows := tableRow.FindAllString(body, -1)
		for i := len(rows) - 1; i >= len(rows)/2; i -= 1 + len(rows)/14 {
			prompts, _ := strconv.Atoi(strings.TrimSpace(withoutTags(tableCell.FindAllString(rows[i], -1)[column])))
			want := map[bool]string{true: "No entity is here", false: fmt.Sprintf(" of %d</p>", prompts/3)}[prompts == 0]
			s.has(withoutTags(rows[i]), u.page(pointLink.FindStringSubmatch(rows[i])[1]), want)
		}
	}
	if len(checked) != 9 {
		s.Errorf("the points that were checked are those of %v", checked)
	}
}
