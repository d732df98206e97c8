package analysis

import (
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"caravan/internal/config"
	"caravan/internal/language"
	"caravan/internal/task"
)

// need is an input of an analysis. It returns the command that would supply it, or "" if it is there.
type need func(*Study, measure) string

func (s *Study) unless(present bool, command string) string {
	if present {
		return ""
	}
	return "caravan " + command + " --benchmark " + shellescape.Quote(s.Name)
}

func (s *Study) countFlags(normalization string) string {
	flags := map[string]string{"fold": " --fold"}[normalization]
	if config.IsPaired(s.Rule) {
		return flags + " --pairs COLUMN"
	}
	return flags + map[string]string{config.ByDocuments: " --documents"}[s.Rule]
}

func answers(s *Study, t measure) string {
	return s.unless(len(s.models[t.task]) > 0, "probe --model MODEL --task "+t.task)
}

func anyAnswers(s *Study, _ measure) string {
	return s.unless(len(s.models) > 0, "probe --model MODEL")
}

func secondLanguage(s *Study, t measure) string {
	if len(s.Languages) == 1 {
		return "caravan load A_BENCHMARK_IN_TWO_LANGUAGES"
	}
	return s.unless(s.languages[t.task] != 1, "probe --model MODEL --task "+t.task+" --lang "+shellescape.Quote(strings.Join(s.Languages, ",")))
}

func secondModel(s *Study, t measure) string {
	return s.unless(len(s.peers[t.task]) > 1, "probe --model ANOTHER_MODEL --task "+t.task)
}

func tokens(s *Study, t measure) string {
	tokenized := slices.ContainsFunc(s.models[t.task], func(model string) bool { return slices.Contains(s.models[task.Tokens], model) })
	return s.unless(tokenized, "probe --model MODEL --task tokens")
}

func counts(s *Study, _ measure) string {
	if s.Rule == config.ByAliases && !s.hasAliases {
		return "caravan load A_BENCHMARK_WITH_ALIASES"
	}
	return s.unless(len(s.corpus) > 0, "count --corpus NAME --lang "+shellescape.Quote(s.Languages[0])+s.countFlags(s.Normalization)+" SOURCE")
}

func otherCounts(s *Study, _ measure) string {
	return s.unless(len(s.others) > 0, "count --corpus NAME --lang OTHER_LANGUAGE"+s.countFlags(s.OverlapNormalization)+" SOURCE")
}

func lexicon(s *Study, _ measure) string { return s.unless(s.hasLexicon, "lexicon load FILE") }

func sentences(s *Study, t measure) string {
	return s.unless(len(s.models[t.task]) > 0, "sample --corpus NAME")
}

func languageOf(r Row) string { return language.Name(r.Text("lang")) }
