package e2e

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

// Of each culture's 40 entities, the model gets 4 right in g00 and 36 in the last. The others are evenly between.
func TestPlantedRatesOfAnyNumberOfGroups(t *testing.T) {
	s := newSite(t)
	server := newScripted(t, "m", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
		reply(w, strings.TrimSuffix(entity, " hard"))
	})
	right := func(culture, cultures int) int { return 4 + 32*culture/max(1, cultures-1) }
	sizes := []int{1, 2, 4, 20}
	for _, cultures := range sizes {
		name, table := fmt.Sprint("of", cultures), "type,culture,en,Page Views\n"
		for n := range 40 * cultures {
			culture, i := n/40, n%40
			if i < right(culture, cultures) {
				table += fmt.Sprintf("locations,g%02d,%s town %d,5000\n", culture, name, n)
			} else {
				table += fmt.Sprintf("locations,g%02d,%s town %d hard,7\n", culture, name, n)
			}
		}
		s.write(name+"/entities.csv", table)
		s.write(name+"/contexts.csv", "task,type,en\nqa,locations,I saw <[MASK]>\n")
		s.run("load", name)
		s.run(server.probe("--benchmark", name)...)
	}
	u := s.startUI()
	for _, cultures := range sizes {
		name := fmt.Sprint("of", cultures)
		printed := s.run("report", "--benchmark", name, "--by", "page views")
		kind := map[bool]string{true: "gap", false: "scores"}[cultures == 2]
		_, reported, _ := strings.Cut(html.UnescapeString(s.read("report.html")), `id="`+kind+`-qa"`)
		reported, _, _ = strings.Cut(reported, "</table>")
		var stored []string
		for culture := range cultures {
			rate := fmt.Sprintf("%.1f", 2.5*float64(right(culture, cultures)))
			stored = append(stored, fmt.Sprintf("g%02d | %d", culture, right(culture, cultures)))
			row := regexp.MustCompile(fmt.Sprintf(`g%02d 40 40 %s `, culture, rate))
			if cultures == 2 { // The table of the gap has both side by side.
				row = regexp.MustCompile(` 40 ` + rate + ` `)
			}
			for where, page := range map[string]string{"report": reported, "site": u.page("/analyses/" + kind + "?benchmark=" + name)} {
				if text := withoutTags(page); !row.MatchString(text) {
					t.Errorf("the %s of %s has no row like %q: %.600s", where, name, row, text)
				}
			}
		}
		s.expect(`SELECT culture, round(0.4 * value) FROM (SELECT * FROM gaps(score = 'exact') WHERE benchmark = '`+name+`')
			ARRAY JOIN [toString(culture), toString(reference_culture)] AS culture, [value, reference_value] AS value
			WHERE culture LIKE 'g%' GROUP BY ALL ORDER BY ALL`, stored...)
		s.has("the report of "+name, printed, map[int]string{
			1: "has scores and no gaps", 2: "does better on g01 entities", 4: "clearly differs among the cultures", 20: "does clearly worse on g00 (by 40.9 points)",
		}[cultures])
		s.has("the report of "+name, s.read("report.html"), `id="by-page_views-qa"`, "1000 to 10000")
	}
	s.has("the findings", withoutTags(u.page("/?benchmark=of20")), "Entities of 20 cultures in of20", "clear Spread of QA accuracy among the cultures", "clear Gap in QA accuracy g19")
	s.has("the answers, after a change of benchmark", u.page("/answers?of=of2&benchmark=of4&run=one+of+of2"), "Rows 1 to 50 of 160", `name="of" value="of4"`)
	s.has("a level's entities", u.page("/analyses/by-page_views/entities?benchmark=of20&at.culture=g00&at.level=1+to+10"), "Rows 1 to 36 of 36")
	s.fails(`--by names "colour"`, "report", "--benchmark", "of4", "--by", "colour")
	s.fails("--reference-sample needs a reference culture", server.probe("--benchmark", "of4", "--reference-sample", "5")...)
}

var tagsAndSpaces = regexp.MustCompile(`(?:<[^>]*>|\s)+`)

func withoutTags(page string) string { return tagsAndSpaces.ReplaceAllString(page, " ") }
