package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"caravan/internal/testenv"
	"caravan/internal/testenv/world"
)

// byIDs is a server with vLLM's routes for token ids. A word of its vocabulary is one token, and anything else goes by characters.
type byIDs struct {
	*httptest.Server
	vocabulary []string

	mu    sync.Mutex
	asked []string // The names that it has read.
}

const firstWord = 1 << 21

var wordOrCharacter = regexp.MustCompile(`(?s)\pL+|.`)

func (s *byIDs) encode(text string) (ids []int) {
	for _, part := range wordOrCharacter.FindAllString(text, -1) {
		if at := slices.Index(s.vocabulary, part); at >= 0 {
			ids = append(ids, firstWord+at)
			continue
		}
		for _, r := range part {
			ids = append(ids, int(r))
		}
	}
	return ids
}

func (s *byIDs) decode(ids []int) (text string) {
	for _, id := range ids {
		if id >= firstWord {
			text += s.vocabulary[id-firstWord]
		} else {
			text += string(rune(id))
		}
	}
	return text
}

// newByIDs copies the word before a closing angle bracket, unless fails says otherwise of it and its number of tokens.
func newByIDs(t *testing.T, vocabulary []string, fails func(name string, tokens int) bool) *byIDs {
	s := &byIDs{vocabulary: vocabulary}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Prompt   json.RawMessage
			Tokens   []int
			Messages []struct{ Content string }
		}
		_ = json.NewDecoder(r.Body).Decode(&body)
		ids, text := body.Tokens, ""
		if len(body.Messages) > 0 {
			ids = s.encode("[user] " + body.Messages[0].Content + " [bot]")
		} else if json.Unmarshal(body.Prompt, &text) == nil {
			ids = s.encode(text)
		} else {
			_ = json.Unmarshal(body.Prompt, &ids)
		}
		answer := object{"data": []object{{"id": "m", "owned_by": "vllm"}}, "tokens": ids, "prompt": s.decode(ids)}
		if end := slices.Index(ids, '>'); strings.HasSuffix(r.URL.Path, "completions") && end > 0 {
			start := end
			for ids[start-1] != '<' && ids[start-1] != ' ' {
				start--
			}
			name := s.decode(ids[start:end])
			s.mu.Lock()
			s.asked = append(s.asked, name)
			s.mu.Unlock()
			if fails(name, end-start) || !strings.HasPrefix(s.decode(ids), "[user] Extract") {
				name = "no"
			}
			answer["choices"] = []object{{"message": object{"content": name}, "finish_reason": "stop"}}
			if r.URL.Path == "/v1/completions" {
				answer["choices"] = []object{{"text": name, "finish_reason": "stop"}}
			}
		}
		_ = json.NewEncoder(w).Encode(answer)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *byIDs) probe(model string, args ...string) []string {
	return append([]string{"probe", "--model", model, "--served-as", "m", "--url", s.URL + "/v1"}, args...)
}

// plantedTowns has 40 names of each culture. Of the Arab ones 20 are special, and of the Western 8. One more is a single letter.
func plantedTowns(t *testing.T) (s *site, special []string) {
	s = newSite(t)
	table := "type,culture,ar,en,nickname\nlocations,Arab,ظ,Z,\n"
	for i := range 80 {
		name := world.ArabicWord(7 * i)
		table += fmt.Sprintf("locations,%s,%s,Town%c%c,%s\n", []string{"Arab", "Western"}[i/40], name, 'a'+i/9, 'a'+i%9, []string{"", "Nick"}[i%2])
		if i < 20 || i >= 72 {
			special = append(special, name)
		}
	}
	s.write("towns/entities.csv", table)
	s.write("towns/contexts.csv", contexts+"qa,locations,زرنا مدينة [MASK]> أمس,We saw the old city of [MASK]> too\n")
	s.run("load", "towns")
	return s, special
}

func TestSplitRecoversAPlantedEffect(t *testing.T) {
	s, special := plantedTowns(t)
	server := newByIDs(t, special, func(name string, tokens int) bool { return tokens == 1 && name != "ظ" })
	s.run(server.probe("m", "--task", "qa,tokens")...)
	ordinary := func() (all string) {
		for _, view := range []string{
			"qa_results", "qa_answers", "task_results", "gaps(score = 'exact')", "main_sets", "entity_scores", "by_tokens(score = 'exact', polysemy = 'default')",
			"language_gaps(score = 'exact')", "findings WHERE claim NOT LIKE 'treat%'",
		} {
			all += s.sql("SELECT toString(tuple(* APPLY x -> replaceRegexpAll(toString(x), '(\\\\.\\\\d{6})\\\\d+', '\\\\1'))) AS row FROM " + view + " ORDER BY row")
		}
		return all
	}
	before, calls := ordinary(), len(server.asked)

	p := s.start(server.probe("m", "--task", "qa,tokens", "--lang", "ar", "--treatment", "split,cue,sham,script", "--dry-run")...)
	s.has("the dry run", p.succeeds()+p.errOut.String(), "qa under cue: 162 prompts", "<مدينة ", "its words are there already")
	output := s.run(server.probe("m", "--treatment", "split,cue,sham,script")...)
	s.has("the output", output, "qa: 486 of 486 prompts answered (486 before this run)", "qa under script: 243 of 243", "left out since the entity cannot be split")
	const effects = "SELECT treatment, culture, entities, left_out, round(effect), low > 0 FROM treatment_effects(score = 'exact') WHERE lang = 'ar' AND factor = 'all' ORDER BY ALL"
	s.expect(effects,
		"cue | Arab | 41 | 0 | 0 | 0", "cue | Western | 40 | 0 | 0 | 0", "script | Arab | 41 | 0 | 46 | 1", "script | Western | 40 | 0 | 20 | 1",
		"sham | Arab | 41 | 0 | 0 | 0", "sham | Western | 40 | 0 | 0 | 0", "split | Arab | 20 | 21 | 100 | 1", "split | Western | 8 | 32 | 100 | 1")
	s.expect("SELECT level = 2 /* The name, and the space before it. */, culture, sum(entities), round(max(effect)) FROM treatment_effects(score = 'exact') WHERE (lang, treatment, factor, culture) = ('ar', 'script', 'tokens', 'Western') GROUP BY ALL ORDER BY ALL",
		"0 | Western | 32 | 0", "1 | Western | 8 | 100")
	s.expect("SELECT treatment, round(gap), round(treated_gap), round(closed) FROM treated_gaps(score = 'exact') WHERE lang = 'ar' AND type != 'all' AND treatment IN ('cue', 'script') ORDER BY ALL",
		"cue | 29 | 29 | 0", "script | 29 | 2 | 92")
	s.expect("SELECT against, verdict IN ('clear', 'fragile') FROM findings WHERE (claim, lang, factor) = ('treatment_effect', 'ar', 'Arab') ORDER BY ALL",
		"cue | 0", "script | 1", "sham | 0", "split | 1")
	s.expect("SELECT countIf(answer = text AND text LIKE 'Town%'), count() FROM treated_results WHERE treatment = 'script' AND score = 'qa.exact'", "240 | 243")
	if ordinary() != before {
		t.Error("treated answers have entered the ordinary views")
	}
	s.has("the report", s.run("report", "--out", "report.html"), "In Arabic, under the treatment split, QA accuracy ", "m on Arab locations, 100.0")
	s.has("the page", s.read("report.html"), `<section id="treatments-qa">`, `<section id="treated-gap-qa">`)

	t.Log("a repeat asks nothing, and a file can take a column")
	if calls == len(server.asked) {
		t.Error("nothing was asked")
	}
	calls = len(server.asked)
	if s.run(server.probe("m", "--treatment", "split,cue,sham,script")...); len(server.asked) != calls {
		t.Error("a repeat called the model")
	}
	s.run(server.probe("m", "--lang", "ar", "--treatment", s.write("nick.yaml", "name: nick\nentity: '{nickname}'"))...)
	s.expect("SELECT culture, entities, left_out FROM treatment_effects(score = 'exact') WHERE treatment = 'nick' AND factor = 'all' ORDER BY ALL", "Arab | 20 | 21", "Western | 20 | 20")
}

func TestTwinRecoversAPlantedEffect(t *testing.T) {
	s, listed := plantedTowns(t)
	s.run("lexicon", "load", s.write("words.tsv", "word\tpos\n"+strings.Join(listed, "\tnoun\n")+"\tnoun\n"))
	server := newByIDs(t, nil, func(name string, _ int) bool { return slices.Contains(listed, name) })
	s.run(server.probe("m", "--lang", "ar", "--treatment", "twin,sham")...)
	s.expect(`SELECT treatment, culture, factor, level, round(effect) FROM treatment_effects(score = 'exact') WHERE factor = 'polysemy' OR culture = 'Western' ORDER BY ALL`,
		"sham | Arab | polysemy | 0 | 0", "sham | Arab | polysemy | 1 | 0", `sham | Western | all | \N | 0`, "sham | Western | polysemy | 0 | 0", "sham | Western | polysemy | 1 | 0",
		"twin | Arab | polysemy | 0 | 0", "twin | Arab | polysemy | 1 | 100", `twin | Western | all | \N | 20`, "twin | Western | polysemy | 0 | 0", "twin | Western | polysemy | 1 | 100")
	s.expect(`SELECT uniqExact(entity_id) >= 80, uniqExact(entity_id) = uniqExact(entity_id, r.text), min(editDistanceUTF8(r.text, e.text) = 1 AND r.answer = r.text), countIf(r.text IN (SELECT text FROM entities))
		FROM treated_results AS r INNER JOIN entities AS e USING (entity_id, lang) WHERE treatment = 'twin'`, "1 | 1 | 1 | 0")
}

func TestTreatmentsThatCannotBeAskedAreRefused(t *testing.T) {
	s := loaded(t)
	server := newScripted(t, "one", echo)
	for want, args := range map[string][]string{
		"needs a server that takes token ids": {"--treatment", "sham,split"},
		"--treatment takes cue, script,":      {"--treatment", "nothing"},
		"would change nothing":                {"--treatment", "script", "--lang", "en"},
		"needs a word list for ar":            {"--treatment", "twin"},
		"has no score":                        {"--treatment", "sham", "--task", "tokens"},
		"two of the treatments":               {"--treatment", "sham,sham"},
		"unknown placeholder {nick}":          {"--treatment", s.write("a.yaml", "name: a\nentity: '{nick}'")},
		"either a change, or":                 {"--treatment", s.write("b.yaml", "name: b\nchange: twin\nbefore: 'x '")},
		"cannot stand inside itself":          {"--treatment", s.write("c.yaml", "name: c\nafter: {en: '{text}'}")},
	} {
		s.fails(want, server.probe(args...)...)
	}
	if server.total() != 0 {
		t.Errorf("%d calls were made", server.total())
	}
}

func TestSplitOnARealModel(t *testing.T) {
	testenv.Long(t)
	s := newSite(t)
	s.write("cities/entities.csv", entities)
	s.write("cities/contexts.csv", "task,type,ar,en\nqa,locations,زرت [MASK] أمس,I saw [MASK] yesterday\ncultural,locations,أسكن في [MASK] الآن,I live in [MASK] now\n")
	s.run("load", "cities")
	s.run("lexicon", "load", "--lang", "en", s.write("words.tsv", "word\tpos\nrope\tnoun\n"))
	s.says("qa under split: 5 of 5 prompts answered", "probe", "--model", "HuggingFaceTB/SmolLM2-135M-Instruct", "--task", "qa,infill", "--lang", "en", "--treatment", "split,twin")
	s.expect(`SELECT count(), countIf(length(a.token_logprobs) > length(b.token_logprobs)) FROM answers AS a INNER JOIN infill_answers AS b USING (entity_id)
		WHERE a.task = 'infill' AND a.prompt_set IN (SELECT prompt_set FROM prompt_set_rows WHERE treatment = 'split')`, "5 | 5")
	s.expect("SELECT treatment, entities, n FROM treatment_effects(score = 'cbs_sum') WHERE factor = 'all' ORDER BY ALL", "split | 3 | 6", "twin | 3 | 6")
}
