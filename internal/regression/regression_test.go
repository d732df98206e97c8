package regression

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"caravan/internal/testenv"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got-want) > tolerance {
		t.Errorf("%s is %.5f, want %.5f", what, got, want)
	}
}

// Being rare costs 0.4, and the reference leads by 0.1 besides. Three quarters of the group are rare, and one quarter of the reference.
func TestExactScoresAreDividedExactly(t *testing.T) {
	var spellings []Spelling
	var rare, side []int16
	for i := range 8 {
		s, isRare := i/4, []int16{1, 1, 1, 0, 1, 0, 0, 0}[i]
		spellings = append(spellings, Spelling{Side: s, Hits: 10 * (0.8 + 0.1*float64(s) - 0.4*float64(isRare)), Trials: 10})
		rare, side = append(rare, isRare), append(side, int16(s))
	}
	r, err := Decompose(spellings, [][]int16{rare, side})
	testenv.Must(t, err)
	near(t, "the gap", r.Gap, 0.3, 1e-6)
	near(t, "rarity's part", r.Parts[0].Size, 0.2, 1e-6)
	near(t, "what the sides have in common in rarity", r.Parts[0].Common, 0.5, 1e-6)
	near(t, "the part of a factor that is the side itself", r.Parts[1].Size, 0, 0)
	near(t, "the remainder", r.Remainder.Size, 0.1, 1e-6)
	near(t, "the remainder's variance", r.Remainder.Variance, 0, 1e-12)
	near(t, "the degrees of freedom", r.DF, 5, 0)
}

func TestAPartsVarianceIsThatBetweenSamples(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	var parts, remainders, partVariances, remainderVariances []float64
	for range 2000 {
		var spellings []Spelling
		var rare []int16
		for i := range 200 {
			side, isRare := i%2, int16(0)
			if random.Float64() < 0.7-0.4*float64(side) {
				isRare = 1
			}
			spellings = append(spellings, Spelling{Side: side, Hits: 0.8 - 0.4*float64(isRare) + 0.2*random.NormFloat64(), Trials: 1})
			rare = append(rare, isRare)
		}
		r, err := Decompose(spellings, [][]int16{rare})
		testenv.Must(t, err)
		parts, partVariances = append(parts, r.Parts[0].Size), append(partVariances, r.Parts[0].Variance)
		remainders, remainderVariances = append(remainders, r.Remainder.Size), append(remainderVariances, r.Remainder.Variance)
	}
	near(t, "the mean part", stat.Mean(parts, nil), 0.16, 0.003)
	near(t, "the part's variance, over that between samples", stat.Mean(partVariances, nil)/stat.Variance(parts, nil), 1, 0.1)
	near(t, "the remainder's", stat.Mean(remainderVariances, nil)/stat.Variance(remainders, nil), 1, 0.1)
}
