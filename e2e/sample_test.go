package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

func TestSentenceSample(t *testing.T) {
	s := loaded(t)
	var documents []string
	for i := range 20000 { // Several blocks.
		documents = append(documents, fmt.Sprintf("Trip %d went to Paris. Parisian %[1]d is no mention! Rome is all alike. Tokyo %[1]d.%s", i, strings.Repeat(" Filler.", 10)))
	}
	s.run(countEnglish(s.write("whole.jsonl", testenv.JSONLines(t, documents...)))...)
	for i, part := range slices.Collect(slices.Chunk(documents, 7000)) {
		s.write(fmt.Sprintf("parts/%d.txt.gz", i), testenv.Gzip(t, strings.Join(part, "\n")))
	}
	s.run("count", "--corpus", "parts", "--lang", "en", "parts")
	drawn := func(args ...string) (condition string) {
		output := strings.Fields(s.run(append([]string{"sample"}, args...)...))
		return fmt.Sprintf(" FROM sampled_sentences WHERE sample = '%s'", output[len(output)-1])
	}
	const sentences, trip = "SELECT sentence", "toUInt32(extract(sentence, '\\\\d+'))"

	whole := drawn("--corpus", "c")
	s.expect("SELECT text, count(), countIf(sentence LIKE 'Trip % went to Paris.')"+whole+" GROUP BY text ORDER BY text", "Paris | 1000 | 1000", "Rome | 1 | 0")
	// 1,000 of 20,000 put 100 in each tenth, give or take 9.
	s.expect("SELECT count(), min(n) > 65, max(n) < 135 FROM (SELECT count() AS n"+whole+" AND text = 'Paris' GROUP BY intDiv("+trip+", 2000))", "10 | 1 | 1")

	s.expect("SELECT DISTINCT basename(source), document - toUInt32OrZero(extract(sentence, '\\\\d+'))"+whole, "whole.jsonl | 1")
	s.expect("SELECT count() FROM merge('^(shard_passages|search_rows)$')", "0")

	t.Log("other shards, formats and workers give the same sample; another seed does not")
	s.start("worker", "sample", "--workers", "1")
	s.start("worker", "sample", "--workers", "1")
	want := s.sql(sentences + whole + " ORDER BY ALL")
	if s.sql(sentences+drawn("--corpus", "parts", "--workers", "0")+" ORDER BY ALL") != want {
		t.Error("the sample depends on how the work was split")
	}
	if s.sql(sentences+drawn("--corpus", "c", "--seed", "1")+" ORDER BY ALL") == want {
		t.Error("the seed makes no difference")
	}
	s.expect("SELECT count(), max("+trip+")"+drawn("--corpus", "parts", "--documents", "7500", "--sentences", "9999")+" AND text = 'Paris'", "7500 | 7499")

	s.write("parts/1.txt.gz", testenv.Gzip(t, "Changed Paris."))
	s.fails("1.txt.gz: it has changed since it was counted", "sample", "--corpus", "parts", "--seed", "2")
	s.expect("SELECT countIf(sentence LIKE 'Changed%') FROM sampled_sentences", "0")
	s.fails("has been counted", "sample", "--corpus", "none")
	s.says("qa: 4 prompts", "probe", "--model", "m", "--top", "1", "--corpus", "c", "--lang", "en", "--dry-run")
}
