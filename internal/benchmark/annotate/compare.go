package annotate

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"caravan/internal/benchmark/table"
)

// kappa is Cohen's, of two people's labels for the same things. It is NaN if both always gave one and the same label.
func kappa(pairs [][2]string) (k, agreement float64) {
	first, second, n := map[string]float64{}, map[string]float64{}, float64(len(pairs))
	var alike, chance float64
	for _, pair := range pairs {
		first[pair[0]]++
		if second[pair[1]]++; pair[0] == pair[1] {
			alike++
		}
	}
	for name := range first {
		chance += first[name] * second[name]
	}
	return (alike*n - chance) / (n*n - chance), alike / n
}

// Compare reports each pair of annotators' agreement, and writes their disagreements as a workbook. Decisions already in it stay.
func Compare(dir string, summary io.Writer) error {
	t, err := readTally(dir)
	if err != nil {
		return err
	}
	for a := range t.votes {
		for b := a + 1; b < len(t.votes); b++ {
			t.reportKappa(summary, a, b, "culture", func(l label) string { return l.culture })
			t.reportKappa(summary, a, b, "gender", func(l label) string { return l.gender })
		}
	}
	var rows []sheetRow
	count := map[standing]int{}
	for _, c := range t.Candidates {
		_, state := t.verdict(c)
		if count[state]++; state == disputed || t.decisions[c.ID].String() != "" {
			row := sheetRow{candidate: c, label: t.decisions[c.ID]}
			for _, votes := range t.votes {
				row.votes = append(row.votes, votes[c.ID].String())
			}
			rows = append(rows, row)
		}
	}
	fmt.Fprintf(summary, "%d candidates: %d agreed, %d adjudicated, %d in dispute, %d not yet labelled by everyone\n",
		len(t.Candidates), count[agreed], count[adjudicated], count[disputed], count[unfinished])
	if count[disputed] == 0 {
		return nil
	}
	path := filepath.Join(dir, disagreements+".xlsx")
	if saved, _ := table.Find(dir, disagreements); saved != "" && !strings.EqualFold(saved, path) {
		return fmt.Errorf("to have the open disputes added to %s, save it as %s instead", saved, path)
	}
	fmt.Fprintf(summary, "Settle them in %s\n", path)
	return t.writeWorkbook(disagreements, rows, t.Annotators)
}

func (t tally) reportKappa(summary io.Writer, a, b int, what string, of func(label) string) {
	var pairs [][2]string
	for _, c := range t.Candidates {
		if pair := [2]string{of(t.votes[a][c.ID]), of(t.votes[b][c.ID])}; pair[0] != "" && pair[1] != "" {
			pairs = append(pairs, pair)
		}
	}
	if len(pairs) == 0 {
		return
	}
	k, agreement := kappa(pairs)
	shown := fmt.Sprintf("%.6f", k)
	if math.IsNaN(k) {
		shown = "undefined, since they used one label"
	}
	fmt.Fprintf(summary, "%s and %s, %s: Cohen's kappa %s (%.1f%% alike, of %d that both labelled)\n", t.Annotators[a], t.Annotators[b], what, shown, 100*agreement, len(pairs))
}
