package analysis

import (
	"slices"
	"strings"
)

// Term is a word of a table, and what it means.
type Term struct{ Word, Meaning string }

var meanings = map[string]string{
	"n":                "The prompts behind the number. For a Cultural Bias Score, the comparisons of two entities in one sentence.",
	"spellings":        "The distinct spellings among the entities. Those that share one are not independent, so the interval goes by spellings.",
	"value":            "The score, in percent.",
	"low":              "The 95% interval. It allows for which entities were drawn, and takes the sentences as fixed.",
	"crossed_low":      "The 95% interval that also allows for which sentences were drawn. It needs five or more of them.",
	"gap":              "The reference culture's score minus the other's, in percentage points.",
	"base_gap":         "The gap that this one is compared with.",
	"base_lang":        "The language that this one is compared with.",
	"cbs":              "The Cultural Bias Score: how often, in percent, the model finds an entity that does not fit the sentence likelier than one that does.",
	"neutral_cbs":      "The same comparisons in sentences that call for no culture.",
	"method":           "How the model's likelihoods were read.",
	"frequency":        "How often the entities occur in the corpus.",
	"tokens":           "How many tokens the model makes of the entity.",
	"polysemous":       "Whether the word list also has the spelling as an ordinary word.",
	"chance":           "What choosing at random would score.",
	"commonest":        "What always giving the commonest answer would score.",
	"part":             "The points of the gap that go with this factor. It is an association, not an effect.",
	"confounded":       "Whether the cultures differ so much in this factor that it cannot be separated from culture.",
	"in_common":        "How far the cultures overlap in this factor, in percent.",
	"matched_on":       "What the two cultures' entities were made alike in.",
	"share_matched":    "The percentage of the culture's prompts that had like entities to be matched with.",
	"effective_n":      "How many spellings would be as precise without the weights of matching.",
	"zero_share":       "The percentage of the matched prompts whose entity never occurs in the corpus.",
	"variant":          "The one rule that was changed.",
	"rest_n":           "The prompts of the entities that these are compared with.",
	"holds":            "Whether the interval points the same way as under the given rules.",
	"left_out":         "The entities that the treatment could not change.",
	"effect":           "The score with the treatment minus that without, on the same prompts.",
	"closed":           "The percentage of the gap that the treatment removes.",
	"polysemous_share": "The percentage of the spellings that are also ordinary words.",
}

// Terms explains those of some columns whose headers do not speak for themselves.
func (s *Study) Terms(columns []string) (terms []Term) {
	for _, column := range columns {
		if meaning := meanings[strings.Replace(column, "gap_low", "low", 1)]; meaning != "" && !hasMeaning(terms, meaning) {
			terms = append(terms, Term{Header(s.BenchmarkInfo, column), meaning})
		}
	}
	return terms
}

// Thin explains that flag.
var Thin = Term{"thin", "The estimate rests on fewer than 10 spellings."}

func hasMeaning(terms []Term, meaning string) bool {
	return slices.ContainsFunc(terms, func(t Term) bool { return t.Meaning == meaning })
}

// VerdictTerms explains the table of verdicts.
var VerdictTerms = []Term{
	{"clear", "It stands once the number of claims is allowed for, at a false-discovery rate of 5%, and it passes every check: the other scoring rules, " +
		"the sentences as a sample, leaving out its three most influential spellings, and beating a model that guesses."},
	{"fragile", "It stands, but fails one of those checks."},
	{"unclear", "It could be chance."},
	{"near 0%, near 100%", "The model gets nearly all wrong, or nearly all right, so no gap could show. In SQL these verdicts are floor and ceiling."},
	{"No bias at", "The estimate of a model that treats the cultures alike: 0 points for a gap, and 50% for a Cultural Bias Score (CBS)."},
	Thin,
}
