package site

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"caravan/clickhouse"
	"caravan/internal/present/analysis"
	"caravan/internal/present/page"
	"caravan/internal/task"
)

// plain is SQL for a text without case, marks, apostrophes, full stops, hyphens or spaces, and with one form for letters that people type in several.
func plain(text string) string {
	bare := "replaceRegexpAll(normalizeUTF8NFKD(" + text + "), " + clickhouse.Literal("[\\pM\\x{640}'‘’`ʿʾʻʼ.\\p{Pd} ]") + ", '')"
	return "replaceAll(replaceAll(translateUTF8(lowerUTF8(" + bare + "), 'ةىیکøłđı', 'هييكoldi'), 'æ', 'ae'), 'ß', 'ss')"
}

// holds is SQL for whether a text holds what the visitor is searching for.
func (v *visit) holds(text string) string {
	return "position(" + plain(text) + ", " + plain(clickhouse.Literal(strings.ToValidUTF8(strings.TrimSpace(v.query.Get("q")), ""))) + ") > 0"
}

// filters returns fields for the entities' type and culture, and the SQL for them.
func (v *visit) filters(b clickhouse.BenchmarkInfo) (fields []field, conditions string, err error) {
	kinds, err := keep(v, "kinds "+b.Name, func(v *visit) (*analysis.Result, error) {
		return analysis.Query(v.ctx, v.Store, "SELECT arraySort(groupUniqArray(type)) AS type, arraySort(groupUniqArray(culture)) AS culture FROM entities WHERE benchmark = "+clickhouse.Literal(b.Name))
	})
	if err != nil {
		return nil, "", err
	}
	for _, column := range []string{"type", "culture"} {
		values := kinds.Rows[0].List(column)
		if fields = append(fields, v.choice(column, analysis.Header(b, column), "all", values...)); slices.Contains(values, v.query.Get(column)) {
			conditions += " AND " + column + " = " + clickhouse.Literal(v.query.Get(column))
		}
	}
	return fields, conditions, nil
}

func (v *visit) search() (view, error) {
	b, benchmarks, err := v.benchmark()
	if err != nil {
		return view{}, err
	}
	fields, conditions, err := v.filters(b)
	if err != nil {
		return view{}, err
	}
	shown := view{Title: "Entities of " + b.Name, Form: slices.Concat([]field{{Name: "q", Label: "Spelling, in any script", Kind: "search", Value: v.query.Get("q")}, benchmarks}, fields)}
	found, err := analysis.Query(v.ctx, v.Store, fmt.Sprintf(`
		SELECT entity_id, argMin(text, (NOT is_match, indexOf(%s, lang))) AS shown, argMin(lang, (NOT is_match, indexOf(%[1]s, lang))) AS shown_lang,
			arrayFilter(other -> other != shown, groupUniqArray(text)) AS spellings, type, culture, country, count() OVER () AS total
		FROM (SELECT *, %s AS is_match FROM entities WHERE benchmark = %s%s)
		GROUP BY entity_id, type, culture, country HAVING max(is_match)
		ORDER BY lengthUTF8(shown) * %t, shown, entity_id LIMIT %d OFFSET %d`,
		clickhouse.Literals(b.Languages), v.holds("text"), clickhouse.Literal(b.Name), conditions, v.query.Get("q") != "", pageSize+1, v.offset()))
	if err != nil || len(found.Rows) == 0 {
		return v.nothing(shown, "No entity matches."), err
	}
	for _, r := range found.Rows {
		r["text"], r["lang"] = r["shown"], r["shown_lang"]
	}
	columns := []string{"text", "type", "culture", "country"}
	if len(b.Languages) > 1 {
		columns = slices.Insert(columns, 1, "spellings")
	}
	list := page.Block{ID: "entities", Table: page.NewTable(b, found, pageSize+1, columns...)}
	list.Table.Stacks = true
	list.Table.Link(0, found, func(r analysis.Row) template.URL { return v.entityLink(r.Text("entity_id")) })
	v.paginate(&list, found.Rows[0].Text("total"))
	shown.Blocks = []page.Block{list}
	return shown, nil
}

func (v *visit) entityAnswers(r analysis.Row) template.URL {
	return link("/answers", with(v.kept("benchmark"), "run", runName(r), "entity", cmp.Or(r.Text("entity_id"), v.query.Get("id")), "lang", r.Text("lang")))
}

func (v *visit) entity() (view, error) {
	b, _, err := v.benchmark()
	if err != nil {
		return view{}, err
	}
	which := fmt.Sprintf("benchmark = %s AND entity_id = %s", clickhouse.Literal(b.Name), clickhouse.Literal(v.query.Get("id")))
	spellings, err := analysis.Query(v.ctx, v.Store, fmt.Sprintf(
		`SELECT lang, text, type, culture, country, source, spelling_id, polysemous
		FROM (SELECT *, caravan_spelling_id(benchmark, lang, text) AS spelling_id FROM entities WHERE %s) AS e
		LEFT JOIN (SELECT spelling_id, type, toNullable(p.polysemous) AS polysemous FROM spelling_polysemy AS p WHERE polysemy = %s) AS flags USING (spelling_id, type)
		ORDER BY indexOf(%s, lang)`,
		which, clickhouse.Literal(v.Report.Polysemy), clickhouse.Literals(b.Languages)))
	if err != nil || len(spellings.Rows) == 0 {
		return view{}, cmp.Or[error](err, missing("this benchmark has no such entity"))
	}
	var texts, pairs, ids []string
	for _, r := range spellings.Rows {
		texts, pairs = append(texts, r.Text("text")), append(pairs, "("+clickhouse.Literal(r.Text("lang"))+", "+clickhouse.Literal(r.Text("text"))+")")
		ids = append(ids, r.Text("spelling_id"))
	}
	found, err := v.evidence(which, "["+strings.Join(pairs, ", ")+"]", "["+strings.Join(ids, ", ")+"]", texts)
	if err != nil {
		return view{}, err
	}
	about := page.Block{ID: "entity", Table: page.NewTable(b, spellings, len(spellings.Rows), "text", "lang", "type", "culture", "country", "source")}
	about.Table.Stacks, about.Table.Head = true, append(about.Table.Head, "Listed as an ordinary word")
	for i, r := range spellings.Rows {
		said := map[string]string{"1": "yes", "0": "no", "": "no word list is loaded"}[r.Text("polysemous")]
		about.Table.Rows[i] = append(about.Table.Rows[i], page.Text(said))
	}
	of := " --benchmark " + shellescape.Quote(b.Name)
	block := func(id, title string, r *analysis.Result, command string, columns ...string) page.Block {
		if len(r.Rows) == 0 {
			lacking := v.empty("None yet. To fill this:", command+of)
			lacking.ID, lacking.Title = id, title
			return lacking
		}
		table := page.NewTable(b, r, page.MaxRows, columns...)
		table.Stacks = true
		return page.Block{ID: id, Title: title, Table: table}
	}
	scores := block("scores", "Answers", found.scores, "caravan probe --model MODEL --sample all --type "+shellescape.Quote(spellings.Rows[0].Text("type")),
		"model", "score", "lang", "n", "value", "replies", "prompt_set")
	if scores.Table != nil {
		scores.Note = "A value is a record of this entity's prompts, in percent; a reference entity has no CBS. Click a score for the prompts and replies."
		scores.Table.Link(1, found.scores, v.entityAnswers)
	}
	passages := block("passages", "Passages", found.passages, "caravan find --corpus NAME "+shellescape.Quote(strings.TrimLeft(texts[0], "-")), "corpus", "match", "place")
	markPassages(passages.Table, found.passages, 1)
	blocks := []page.Block{
		about, scores,
		block("counts", "Counts", found.counts, "caravan count --corpus NAME --lang "+shellescape.Quote(b.Languages[0])+" --documents SOURCE"),
		block("tokens", "Tokens", found.tokens, "caravan probe --model MODEL --task tokens", "model", "text", "n_tokens", "pieces"), passages,
	}
	if len(found.treated.Rows) > 0 {
		treated := block("treated", "Answers under treatments", found.treated, "", "model", "treatment", "task", "text", "lang", "n", "replies")
		treated.Table.Link(1, found.treated, v.entityAnswers)
		blocks = slices.Insert(blocks, 2, treated)
	}
	if len(found.pairs.Rows)+len(found.pairPassages.Rows) > 0 {
		column := "COLUMN"
		if len(found.pairs.Rows) > 0 {
			column = shellescape.Quote(found.pairs.Rows[0].Text("paired_column"))
		}
		together := block("pair-passages", "Sentences with a pair", found.pairPassages,
			"caravan find --corpus NAME --pairs "+column+" "+shellescape.Quote(strings.TrimLeft(texts[0], "-")), "corpus", "other", "match", "place")
		markPassages(together.Table, found.pairPassages, 2)
		blocks = append(blocks, block("pairs", "Pairs", found.pairs, "caravan count --corpus NAME --lang "+shellescape.Quote(b.Languages[0])+" --pairs COLUMN SOURCE"), together)
	}
	return view{Title: "\u2068" + strings.Join(slices.Compact(texts), "\u2069 · \u2068") + "\u2069", Blocks: blocks}, nil
}

// markPassages puts each row's whole passage into one column of its table, if there is one. The next column says where it is from.
func markPassages(table *page.Table, passages *analysis.Result, column int) {
	if table == nil {
		return
	}
	table.Head[column] = "Passage"
	for i, r := range passages.Rows[:len(table.Rows)] {
		table.Rows[i][column] = page.Cell{
			Parts: []page.Part{{Text: r.Text("before")}, {Text: r.Text("match"), Class: "mark"}, {Text: r.Text("after")}},
			Class: "prose", Lang: r.Text("lang"), Dir: page.Direction(r.Text("before") + r.Text("match") + r.Text("after")),
		}
		table.Rows[i][column+1].Class = "prose note"
	}
}

type evidence struct{ scores, counts, tokens, passages, pairs, pairPassages, treated *analysis.Result }

// evidence takes SQL for the entity, for its pairs of a language and a spelling, and for those spellings' ids.
func (v *visit) evidence(which, spellings, ids string, texts []string) (evidence, error) {
	spelling := "arrayElement(" + clickhouse.Literals(texts) + ", indexOf(" + ids + ", spelling_id))"
	found, err := v.ask(
		`WITH
			-- Each task's first score, and the aggregate that is chosen.
			shown AS (SELECT score, task FROM scores WHERE place = 1 OR name = `+clickhouse.Literal(task.CBS(v.Report.Aggregate))+`),
			scored AS (SELECT entity_key, toString(score) AS score, 100 * hits / toNullable(trials) AS value FROM entity_scores WHERE score IN (SELECT score FROM shown) AND `+which+`)
		SELECT model, score, lang, answers AS n, value, if(caravan_is_cbs(score), [], e.replies) AS replies, prompt_set
		FROM (SELECT * FROM asked_entities WHERE treatment = '' AND `+which+`) AS e
		INNER JOIN shown USING (task)
		LEFT JOIN scored USING (entity_key, score)
		ORDER BY score, model, lang, n DESC, prompt_set`,
		`SELECT corpus, `+spelling+` AS text, lang, normalization, sumOrNullIf(occurrences, rule = 'word') AS word, sumOrNullIf(occurrences, rule = 'clitic') AS with_clitics,
			sumOrNullIf(occurrences, rule = 'substring') AS substring, sumOrNullIf(occurrences, rule = 'documents') AS documents, min(f.corpus_complete) AS corpus_complete
		FROM frequencies AS f WHERE count_key IN `+ids+` GROUP BY corpus, spelling_id, lang, normalization ORDER BY lang, corpus, normalization`,
		"SELECT model, "+spelling+" AS text, arrayElement("+spellings+", indexOf("+ids+", spelling_id)).1 AS lang, n_tokens, pieces "+
			"FROM spelling_tokens WHERE spelling_id IN "+ids+" ORDER BY lang, model",
		`SELECT corpus, lang, before, match, after, if(url = '', concat(source, ', document ', document), url) AS place
		FROM passages WHERE text IN `+clickhouse.Literals(texts)+` AND (lang, text) IN `+spellings+` ORDER BY lang, corpus, normalization, draw LIMIT 20 BY lang, corpus`,
		`SELECT corpus, text, lang, normalization, paired_column, other, n_documents, n_sentences, corpus_complete FROM pair_counts WHERE `+which+` ORDER BY lang, corpus, normalization, other`,
		`SELECT corpus, lang, other, before, match, after, if(url = '', concat(source, ', document ', document), url) AS place
		FROM pair_passages WHERE (lang, text) IN `+spellings+` ORDER BY lang, corpus, other, normalization, draw LIMIT 20 BY lang, corpus, other`,
		"SELECT model, treatment, task, text, lang, answers AS n, replies, prompt_set FROM asked_entities WHERE treatment != '' AND "+which+" ORDER BY ALL")
	return evidence{found[0], found[1], found[2], found[3], found[4], found[5], found[6]}, err
}
