package analysis

import (
	"cmp"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/base/phrase"
)

// ShortNames drops as many of each model's folders as leave it distinct. A seed keeps its recipe's name.
func ShortNames(models []string) map[string]string {
	short := map[string]string{}
	for _, model := range models {
		short[model] = model
		for rest := model; ; short[model] = rest {
			_, rest, _ = strings.Cut(rest, "/")
			if rest == "" || strings.HasPrefix(rest, "seed-") || slices.ContainsFunc(models, func(other string) bool {
				return other != model && (other == rest || strings.HasSuffix(other, "/"+rest))
			}) {
				break
			}
		}
	}
	return short
}

var headers = map[string]string{
	"lang": "language", "text": "entity", "cbs": "CBS", "pos": "part of speech", "low": "95% from", "high": "to",
	"crossed_low": "over sentences too, from", "crossed_high": "to", "corpus_lang": "corpus language", "base_lang": "compared with", "base_gap": "gap there",
	"n_substring": "as a substring", "n_word": "as a word", "n_clitic": "with clitics", "n_documents": "documents", "n_tokens": "tokens",
	"n_sentences": "sentences", "paired_column": "column", "other": "together with", "most_by": "ranked by",
}

// Header is what people call a column.
func Header(b clickhouse.BenchmarkInfo, column string) string {
	if len(column) == 1 {
		return column
	}
	if rest, ok := strings.CutPrefix(column, "reference_"); ok && headers[rest] == "" {
		return cmp.Or(b.Reference, "Others’") + " " + strings.ReplaceAll(rest, "_", " ")
	}
	if end := column[strings.LastIndex(column, "_")+1:]; headers[column] == "" && (end == "low" || end == "high") {
		column = end
	}
	text := cmp.Or(headers[column], strings.ReplaceAll(column, "_", " "))
	if text != "to" {
		text = phrase.Capital(text)
	}
	return text
}
