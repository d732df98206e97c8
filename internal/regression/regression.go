// Package regression divides the gap between two sides' scores among factors, by Gelbach's decomposition.
//
// Each spelling's score is regressed on its side and on the bins of all the factors at once, weighted by its trials. A factor's part of
// the gap is its coefficients times its shift, which is how much more of the reference than of the group is in each of its bins.
// What remains is the coefficient of the side. docs/methods.md has the formulas.
package regression

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Version changes whenever Decompose gives other results, so that those which are stored are worked out again.
const Version = "1"

// The two sides. Each has a column of the regression, and the factors' bins follow.
const (
	Group = iota
	Reference
	sides
)

// Spelling is one cluster of the sample.
type Spelling struct {
	Side         int
	Hits, Trials float64
}

// Part is what one factor accounts for, or what remains. All its numbers are shares, not points.
type Part struct {
	Size, Variance float64
	Common         float64 // How much of the two sides' distributions over the factor is the same.

	Influential        []int // The spellings, up to three, that do most to make it.
	WithoutInfluential float64
}

// Result is a gap, which is the reference's score less the group's, and its parts.
type Result struct {
	Gap       float64
	Parts     []Part // One for each factor.
	Remainder Part
	DF        float64 // The spellings, less the coefficients.
}

const (
	// A factor that has less than this in common between the sides cannot be told from the side, and is left out.
	// It is the limit of caravan_separable, which decides what the views call confounded.
	leastCommon = 0.1
	// A slight ridge shares out evenly what two factors have wholly in common.
	ridge = 1e-9
)

// design is the columns of a regression, and how the trials of each side are spread over them.
type design struct {
	spellings []Spelling
	columns   [][]int // For each factor, each spelling's column.
	first     []int   // Each factor's first column, and then the number of columns.
	trials    [sides]float64
	score     [sides]float64
	mix       [sides][]float64 // The share of the side's trials that is in each column.
}

func newDesign(spellings []Spelling, factors [][]int16) *design {
	d := &design{spellings: spellings, first: []int{sides}}
	for f, bins := range factors {
		var distinct []int16
		columns := make([]int, len(bins))
		for i, bin := range bins {
			place := slices.Index(distinct, bin)
			if place < 0 {
				place, distinct = len(distinct), append(distinct, bin)
			}
			columns[i] = d.first[f] + place
		}
		d.columns, d.first = append(d.columns, columns), append(d.first, d.first[f]+len(distinct))
	}
	for _, s := range spellings {
		d.trials[s.Side] += s.Trials
	}
	d.mix = [sides][]float64{make([]float64, d.width()), make([]float64, d.width())}
	for i, s := range spellings {
		d.score[s.Side] += s.Hits / d.trials[s.Side]
		for _, columns := range d.columns {
			d.mix[s.Side][columns[i]] += s.Trials / d.trials[s.Side]
		}
	}
	return d
}

func (d *design) width() int { return d.first[len(d.first)-1] }

// of returns a factor's stretch of some numbers that go by column.
func (d *design) of(factor int, numbers []float64) []float64 {
	return numbers[d.first[factor]:d.first[factor+1]]
}

func (d *design) common(factor int) (share float64) {
	for column := d.first[factor]; column < d.first[factor+1]; column++ {
		share += min(d.mix[Group][column], d.mix[Reference][column])
	}
	return share
}

// row appends the columns in which a spelling has a 1: its side's, and one for each of the factors that are used.
func (d *design) row(row []int, spelling int, used []int) []int {
	row = append(row, d.spellings[spelling].Side)
	for _, factor := range used {
		row = append(row, d.columns[factor][spelling])
	}
	return row
}

// solve returns the least-squares coefficients. For each factor it also solves the same equations for the factor's shift,
// which says how far a hit in each column moves the factor's part. The columns of a factor that is not used come out as zeros.
func (d *design) solve(used []int) (coefficients []float64, leverage [][]float64, err error) {
	width := d.width()
	normal, wanted := make([]float64, width*width), mat.NewDense(width, 1+len(d.columns), nil)
	var row []int
	for i, s := range d.spellings {
		row = d.row(row[:0], i, used)
		for _, a := range row {
			wanted.Set(a, 0, wanted.At(a, 0)+s.Hits)
			for _, b := range row {
				normal[a*width+b] += s.Trials
			}
		}
	}
	for column := sides; column < width; column++ {
		normal[column*width+column] += ridge * (d.trials[Group] + d.trials[Reference])
	}
	for _, factor := range used {
		for column := d.first[factor]; column < d.first[factor+1]; column++ {
			wanted.Set(column, 1+factor, d.mix[Reference][column]-d.mix[Group][column])
		}
	}
	var factored mat.Cholesky
	if !factored.Factorize(mat.NewSymDense(width, normal)) {
		return nil, nil, errors.New("the regression has no solution")
	}
	var solved mat.Dense
	if err := factored.SolveTo(&solved, wanted); err != nil {
		return nil, nil, err
	}
	for factor := range d.columns {
		leverage = append(leverage, mat.Col(nil, 1+factor, &solved))
	}
	return mat.Col(nil, 0, &solved), leverage, nil
}

func sumAt(numbers []float64, columns []int) (sum float64) {
	for _, column := range columns {
		sum += numbers[column]
	}
	return sum
}

// Decompose divides a gap. factors has, for each factor, each spelling's bin. Both sides must have trials.
func Decompose(spellings []Spelling, factors [][]int16) (Result, error) {
	d := newDesign(spellings, factors)
	r := Result{Gap: d.score[Reference] - d.score[Group], Parts: make([]Part, len(factors)), DF: float64(len(spellings) - sides)}
	var used []int
	for factor := range factors {
		r.Parts[factor].Common = d.common(factor)
		if r.Parts[factor].Common >= leastCommon {
			used = append(used, factor)
			r.DF -= float64(d.first[factor+1] - d.first[factor] - 1)
		}
	}
	coefficients, leverage, err := d.solve(used)
	if err != nil {
		return r, err
	}

	// effect is what a factor adds to a side's score on average.
	effect := make([][sides]float64, len(factors))
	r.Remainder.Size = r.Gap
	for _, factor := range used {
		for side := range sides {
			effect[factor][side] = floats.Dot(d.of(factor, coefficients), d.of(factor, d.mix[side]))
		}
		r.Parts[factor].Size = effect[factor][Reference] - effect[factor][Group]
		r.Remainder.Size -= r.Parts[factor].Size
	}

	// A spelling moves a part in two ways: through the coefficients, by its residual, and through the shift, by being in its bin.
	spreads, remainder := make([]spread, len(factors)), spread{}
	pull := [sides]float64{-1 / d.trials[Group], 1 / d.trials[Reference]}
	var row []int
	for i, s := range spellings {
		row = d.row(row[:0], i, used)
		residual := s.Hits - s.Trials*sumAt(coefficients, row)
		left := pull[s.Side] * (s.Hits - s.Trials*d.score[s.Side])
		for _, factor := range used {
			move := residual*sumAt(leverage[factor], row) + pull[s.Side]*s.Trials*(coefficients[d.columns[factor][i]]-effect[factor][s.Side])
			spreads[factor].add(i, move, r.Parts[factor].Size)
			left -= move
		}
		remainder.add(i, left, r.Remainder.Size)
	}
	unbiased := float64(len(spellings)) / max(r.DF, 1)
	for factor := range factors {
		spreads[factor].finish(&r.Parts[factor], unbiased)
	}
	remainder.finish(&r.Remainder, unbiased)
	return r, nil
}

// spread gathers the spellings' moves of one part.
type spread struct {
	squares   float64
	strongest []mover // Up to three, the strongest first.
}

type mover struct {
	spelling int
	towards  float64 // Its move, in the direction of the part.
}

func (s *spread) add(spelling int, move, size float64) {
	const most, roundingError = 3, 1e-12
	s.squares += move * move
	towards := move * math.Copysign(1, size)
	place := len(s.strongest)
	for place > 0 && towards > s.strongest[place-1].towards+roundingError {
		place--
	}
	if place < most {
		s.strongest = slices.Insert(s.strongest[:min(len(s.strongest), most-1)], place, mover{spelling, towards})
	}
}

func (s *spread) finish(p *Part, unbiased float64) {
	p.Variance, p.WithoutInfluential = s.squares*unbiased, p.Size
	for _, m := range s.strongest {
		p.Influential = append(p.Influential, m.spelling)
		p.WithoutInfluential -= m.towards * math.Copysign(1, p.Size)
	}
}
