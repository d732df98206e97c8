package probe

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"caravan/clickhouse"
	"caravan/internal/task"
)

// Detectable returns, by type, the smallest gap in points that the set would find four times in five, or for a CBS the distance from 50.
// It takes the worst case: scores near 50%, a spelling that fares alike in every context, and the language and group with the fewest spellings.
// A type with only one culture is left out, and a task with nothing to compare has none.
func (s *Set) Detectable() (map[string]float64, error) {
	deviation := 50.
	if len(s.task.Scores) == 0 {
		if s.task.Ask != task.Likelihood {
			return nil, nil
		}
		deviation = 100 / math.Sqrt(12) // Of a rank.
	}
	type group struct{ kind, lang, culture string }
	sharing := map[group]map[string]float64{} // How many entities have each spelling.
	met := map[clickhouse.Prompt]bool{}
	for prompt := range s.All {
		entity := clickhouse.Prompt{EntityID: prompt.EntityID, Lang: prompt.Lang}
		if met[entity] {
			continue
		}
		met[entity] = true
		q, err := s.Resolve(prompt)
		if err != nil {
			return nil, err
		}
		g := group{q.Entity.Type, q.Lang, q.Entity.Culture}
		if sharing[g] == nil {
			sharing[g] = map[string]float64{}
		}
		sharing[g][q.Spelling]++
	}
	gaps := map[string]float64{}
	for g, ours := range sharing {
		theirs := map[string]float64{}
		for _, culture := range s.benchmark.Cultures() {
			if s.benchmark.IsReferenceOf(g.culture, culture) {
				for text, entities := range sharing[group{g.kind, g.lang, culture}] {
					theirs[culture+"\n"+text] = entities
				}
			}
		}
		if len(theirs) == 0 {
			continue
		}
		a, b := effectiveNumber(ours), effectiveNumber(theirs)
		student := distuv.StudentsT{Sigma: 1, Nu: max(1, min(a, b)-1)}
		gaps[g.kind] = max(gaps[g.kind], (student.Quantile(0.975)+student.Quantile(0.8))*deviation*math.Sqrt(1/a+1/b))
	}
	return gaps, nil
}

// effectiveNumber is Kish's, of clusters with these sizes.
func effectiveNumber(sizes map[string]float64) float64 {
	var sum, squares float64
	for _, size := range sizes {
		sum, squares = sum+size, squares+size*size
	}
	return sum * sum / squares
}
