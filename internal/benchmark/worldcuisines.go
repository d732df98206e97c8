package benchmark

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"caravan/internal/benchmark/table"
	"caravan/internal/language"
	"caravan/internal/language/spelling"
)

const (
	worldCuisines = "worldcuisines"
	dishesFile    = "resources/final_data.csv"
	titlesFile    = "resources/food_name_multiling.csv"

	// everywhere stands for both the region and the country of a dish that has no one home.
	everywhere = "Global"
)

func isWorldCuisines(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, dishesFile))
	return err == nil
}

// readWorldCuisines reads the layout of WorldCuisines. A dish's first region is its culture.
func (l *loader) readWorldCuisines() error {
	var others []string
	for _, code := range l.options.Languages {
		if code = strings.ToLower(code); code != English && !slices.Contains(others, code) {
			others = append(others, code)
		}
	}
	slices.Sort(others)
	l.compare("", append(slices.Clone(others), English)...)
	titles, err := l.readTitles(others)
	if err != nil {
		return err
	}
	columns := [][]string{{"name"}, {"countries"}, {"region1"}, {"alias"}, {"coarse-grained categories"}, {"fine-grained categories"}, {"cuisines"}}
	return l.eachRow(filepath.Join(l.dir, dishesFile), columns, func(row table.Row, _ []string) error {
		return l.addDish(row, titles[row.Get("name")])
	})
}

// addDish takes the dish's titles by language.
func (l *loader) addDish(row table.Row, titles map[string]string) error {
	isEverywhere := func(place string) bool { return place == everywhere }
	e := Entity{
		Type: "food", Culture: label(row.Get("region1")), Source: "WorldCuisines", Article: make([]string, len(l.Languages)),
		Country: label(Cell(slices.DeleteFunc(Items(tidyList(row.Get("countries"))), isEverywhere))),
		Extra: map[string]string{
			"category": row.Get("coarse-grained categories"), "subcategory": row.Get("fine-grained categories"), "cuisine": row.Get("cuisines"),
			"regions": Cell(slices.DeleteFunc(row.Cells("region1", "region2", "region3", "region4", "region5"), func(region string) bool { return region == "" })),
		},
	}
	if isEverywhere(e.Culture) {
		e.Culture = Foreign
	}
	aliases, isRead := dishAliases(row.Get("name"), row.Get("alias"))
	if !isRead {
		l.doubtf("dishes whose aliases cannot be read, which get none", "%s: %.60q", row.Place(), row.Get("alias"))
	}
	for _, lang := range l.Languages {
		text := titles[lang]
		if lang == English {
			text = row.Get("name")
		}
		var names []string
		for _, alias := range aliases {
			// An English text may call a dish by its name in any language.
			if (lang == English || alias.language == language.Name(lang)) && alias.name != text && !slices.Contains(names, alias.name) {
				names = append(names, alias.name)
			}
		}
		if e.Text = append(e.Text, text); len(names) > 0 {
			e.Extra[aliasesPrefix+lang] = listCell(names)
		}
	}
	return l.keepEntity(e, origin{row, slices.Repeat([]string{"name"}, len(l.Languages))})
}

var disambiguation = regexp.MustCompile(` *[(（][^()（）]*[)）]$`)

// readTitles returns the titles of each dish's Wikipedia article, by dish and language. A dish that has only a section of an article,
// or that shares another dish's, gets none: the titles would name something else.
func (l *loader) readTitles(languages []string) (map[string]map[string]string, error) {
	if len(languages) == 0 {
		return nil, nil
	}
	t, err := l.readTable(filepath.Join(l.dir, titlesFile), "name", "wikipedia link", "json_aliases")
	if err != nil {
		return nil, err
	}
	sharers := map[string]int{}
	for _, row := range t.Rows {
		sharers[row.Get("wikipedia link")]++
	}
	titles, found := map[string]map[string]string{}, map[string]bool{}
	for _, row := range t.Rows {
		name, link := row.Get("name"), row.Get("wikipedia link")
		article, _ := url.PathUnescape(path.Base(link))
		isOwn := strings.EqualFold(disambiguation.ReplaceAllString(strings.ReplaceAll(article, "_", " "), ""), name)
		if row.Get("json_aliases") == "" || strings.Contains(link, "#") || (sharers[link] > 1 && !isOwn) {
			continue
		}
		var byLanguage map[string]string
		if err := json.Unmarshal([]byte(row.Get("json_aliases")), &byLanguage); err != nil {
			return nil, row.Errorf("the titles are not a JSON object of texts: %v", err)
		}
		titles[name] = map[string]string{}
		for key, title := range byLanguage {
			code, _, _ := strings.Cut(key, " - ")
			titles[name][code], found[code] = spelling.Clean(disambiguation.ReplaceAllString(title, "")), true
		}
	}
	for _, code := range languages {
		if !found[code] {
			return nil, fmt.Errorf("--languages names %q, and %s has no title in that language; it takes Wikipedia's codes, such as ar, ja or zh", code, t.Path)
		}
	}
	return titles, nil
}
