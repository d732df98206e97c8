package main

import (
	"encoding/json"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// factsAsked gives lm-pub-quiz what caravan was asked, with caravan's scores.
const factsAsked = `SELECT replaceOne(replaceOne(c.text, '[MASK]', '[X]'), '[CHOICE]', '[Y]') AS template, s.text AS text, groupArray(choice) AS choices, groupArray(logprob) AS logprobs
	FROM choice_scores AS s INNER JOIN contexts AS c USING (benchmark, context_id, lang) GROUP BY template, text, entity_id, context_id ORDER BY template, text`

func benchFacts([]*workload) {
	bear := filepath.Join(*dataDir, "bear")
	for _, c := range []struct{ model, kind, types, sample string }{
		{"openai-community/gpt2", "CLM", "P19,P50,P176,P364", "12"},
		{"google-bert/bert-base-cased", "MLM", "P19,P176,P364", "1"},
	} {
		w := table("Against lm-pub-quiz, on BEAR with all three templates, over the whole command", rateHeader)
		folderWith(bear).run("probe", "--model", c.model, "--task", "facts", "--type", "P30", "--sample", "1", "--contexts", "1") // Downloads the model.
		f := folderWith(bear)
		prompts, seconds := timedProbe(f.command, "--model", c.model, "--task", "facts", "--type", c.types, "--sample", c.sample)
		// It batches within a fact, so a causal model's 25 statements are one batch, and a masked model's passes five or so.
		peer := writeRate(w, c.model, "lm-pub-quiz, in batches of 64", prompts, quiz(c.model, c.kind, f.run("sql", "--format", "json", factsAsked)), 0)
		writeRate(w, c.model, "caravan", prompts, seconds, peer)
		check(w.Flush())
	}
}

// quiz returns lm-pub-quiz's seconds, and fails unless each of its scores is caravan's.
func quiz(model, kind, facts string) (seconds float64) {
	path := filepath.Join(*workDir, "facts.jsonl")
	check(os.WriteFile(path, []byte(facts), 0o644))
	started := time.Now()
	printed := output(exec.Command(filepath.Join(*toolsDir, "interop", "bin", "python"), "bench/peers/quiz.py", model, kind, "64", path))
	seconds = time.Since(started).Seconds()
	theirs := json.NewDecoder(strings.NewReader(printed))
	for line := range strings.Lines(facts) {
		var ours struct{ Logprobs []float64 }
		var scores []float64
		check(json.Unmarshal([]byte(line), &ours))
		check(theirs.Decode(&scores))
		if !slices.EqualFunc(ours.Logprobs, scores, func(a, b float64) bool { return math.Abs(a-b) < 1e-3 }) {
			log.Fatalf("lm-pub-quiz gives %v for %s", scores, line)
		}
	}
	return seconds
}
