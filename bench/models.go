package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	maskedModel = "google-bert/bert-base-multilingual-cased"
	causalModel = "HuggingFaceTB/SmolLM2-135M-Instruct"
)

// Each gives the harness the requests that caravan made, once each, with caravan's answer. Infilling has the neutral contexts too.
const (
	infillRequests = `SELECT DISTINCT ON (context, entity) splitByString('[MASK]', c.text)[1] AS context, a.text AS entity, arraySum(token_logprobs) AS answer
		FROM answers AS a FINAL INNER JOIN contexts AS c USING (benchmark, context_id, lang)`
	qaRequests = `SELECT DISTINCT ON (prompt) concat('Extract the ', type_word, ' mentioned in the following English text:\nText: ', replaceOne(c.text, '[MASK]', a.text),
			'\nReply only with the name of the ', type_word, ' mentioned.') AS prompt, reply AS answer
		FROM answers AS a FINAL INNER JOIN contexts AS c USING (benchmark, context_id, lang) WHERE a.task = 'qa'`
)

// timedProbe returns how many prompts a command answers, and its seconds.
func timedProbe(command func(...string) *exec.Cmd, args ...string) (prompts, seconds float64) {
	started := time.Now()
	output(command(append([]string{"probe"}, args...)...))
	seconds = time.Since(started).Seconds()
	must(fmt.Sscan(output(command("sql", "SELECT sum(answered) FROM probes")), &prompts))
	return prompts, seconds
}

func writeRate(w io.Writer, task, tool string, prompts, seconds, peer float64) (rate float64) {
	rate = prompts / seconds
	fmt.Fprintf(w, "%s\t%s\t%.0f\t%.1f\t%.1f", task, tool, prompts, seconds, rate)
	if peer > 0 {
		fmt.Fprintf(w, "\t%.2f", rate/peer)
	}
	fmt.Fprintln(w)
	return rate
}

const rateHeader = "task\ttool\tprompts\tseconds\ta second\tto the peer's best"

func benchMasked([]*workload) {
	w := table("Masked infilling of CAMeL-2's locations with "+maskedModel+", over the whole command", "contexts\tprompts\tseconds\ta second")
	args := []string{"--model", maskedModel, "--task", "infill", "--type", "locations"}
	newFolder().run(slices.Concat([]string{"probe"}, args, []string{"--sample", "1", "--contexts", "1"})...) // Downloads the model.
	for _, contexts := range []string{"2", "8"} {
		prompts, seconds := timedProbe(newFolder().command, append(args, "--sample", "all", "--contexts", contexts)...)
		fmt.Fprintf(w, "%s\t%.0f\t%.1f\t%.1f\n", contexts, prompts, seconds, prompts/seconds)
	}
	check(w.Flush())
}

func benchHarness([]*workload) {
	w := table("Against lm-evaluation-harness, with "+causalModel+" on Camellia's Korean foods in English, over the whole command", rateHeader)
	newFolder().run("probe", "--model", causalModel, "--task", "tokens", "--sample", "1") // Downloads the model.
	settings := filepath.Join(*workDir, "harness.yaml")
	check(os.WriteFile(settings, []byte("models: [{name: "+causalModel+", max_tokens: 30}]"), 0o644)) // As the harness has.
	for _, c := range []struct {
		title, requests string
		args            []string
	}{
		{"infilling", infillRequests, []string{"--task", "infill", "--type", "food", "--sample", "all", "--contexts", "6"}},
		{"QA", qaRequests, []string{"--task", "qa", "--type", "food", "--sample", "32", "--contexts", "3"}},
	} {
		f := folderWith(filepath.Join(*dataDir, "camellia"))
		_, seconds := timedProbe(f.command, append(c.args, "--config", settings, "--benchmark", "camellia-korean", "--model", causalModel, "--lang", "en")...)
		requests := f.run("sql", "--format", "json", c.requests)
		all := slices.Collect(strings.Lines(requests))
		some, best, least := all[:min(len(all), 1000)], "", math.Inf(1)
		for _, size := range []string{"32", "64", "128", "256"} {
			taken := harness(size, some)
			if writeRate(w, c.title, "the harness, in batches of "+size, float64(len(some)), taken, 0); taken < least {
				best, least = size, taken
			}
		}
		if len(some) < len(all) {
			least = harness(best, all)
		}
		peer := writeRate(w, c.title, "the harness at its best, on all", float64(len(all)), least, 0)
		writeRate(w, c.title, "caravan", float64(len(all)), seconds, peer)
	}
	check(w.Flush())
}

// harness returns its seconds. In checking its answers, it allows for a few greedy replies that rounding has sent another way, and for tokens that span context and entity.
func harness(batchSize string, ours []string) (seconds float64) {
	path := filepath.Join(*workDir, "requests.jsonl")
	check(os.WriteFile(path, []byte(strings.Join(ours, "")), 0o644))
	started := time.Now()
	theirs := slices.Collect(strings.Lines(output(exec.Command(filepath.Join(*toolsDir, "interop", "bin", "python"), "bench/peers/harness.py", causalModel, batchSize, path))))
	seconds = time.Since(started).Seconds()
	alike := 0
	for i := range min(len(ours), len(theirs)) {
		var our struct{ Answer any }
		var their any
		check(json.Unmarshal([]byte(ours[i]), &our))
		check(json.Unmarshal([]byte(theirs[i]), &their))
		if logprob, isNumber := their.(float64); their == our.Answer || (isNumber && math.Abs(logprob-our.Answer.(float64)) < 1e-3) {
			alike++
		}
	}
	if alike < len(ours)*95/100 {
		log.Fatalf("the harness agrees on only %d of %d answers", alike, len(ours))
	}
	return seconds
}
