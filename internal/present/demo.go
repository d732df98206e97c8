package present

import (
	"context"
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"caravan/clickhouse"
	"caravan/internal/loading"
	"caravan/internal/present/analysis"
	"caravan/internal/present/render"
	"caravan/internal/services"
)

const demoFacts = `
	SELECT
		(SELECT uniqExact(entity_id) FROM entities WHERE benchmark = %[1]s) AS names,
		(SELECT sum(documents) FROM corpora WHERE benchmark = %[1]s) AS documents,
		(SELECT count() FROM prompts WHERE benchmark = %[1]s AND model = %[2]s AND error = '') AS answers,
		prompt, reply
	FROM prompts WHERE benchmark = %[1]s AND model = %[2]s AND task = 'qa' AND lang = 'en' AND culture = 'Arab' AND error = ''
	ORDER BY entity_id LIMIT 1`

const demoOpening = `
caravan counted how often each of %s Arab and Western names, dishes and places occurs in %s short documents.
It then asked %s %s prompts about them, in Arabic and English. For example:

    %s

    The model replied: %s

What came out:
`

const demoClosing = `
This is an illustration, not a finding: the sample is model-written, and far too small to measure anything.

Go from each finding to its entities, replies and passages:
  caravan ui%[1]s

Then run a real study, on the CAMeL-2 benchmark and part of mC4:
  caravan load%[1]s camel2
  caravan count%[1]s --corpus mc4-ar --lang ar --shards 0-9 mc4:ar
  caravan probe%[1]s --model %[2]s --task qa,infill,tokens --sample 10
`

// Demo ends the demo of a model. It writes the report, and says what was done, what came out, and what to try next.
func (t Terminal) Demo(ctx context.Context, s *services.Services, model string) error {
	path, findings, err := writeReport(ctx, s)
	if err != nil {
		return err
	}
	if err := s.RefreshFor(ctx, demoFacts); err != nil {
		return err
	}
	facts, err := analysis.Query(ctx, s.Store, fmt.Sprintf(demoFacts, clickhouse.Literal(loading.DemoBenchmark), clickhouse.Literal(model)))
	if err != nil {
		return err
	}
	for _, r := range facts.Rows {
		lines := strings.Split(r.Text("prompt"), "\n")
		for i, line := range lines {
			lines[i] = render.Printable(line)
		}
		t.Printf(demoOpening, r.Text("names"), r.Text("documents"), render.Printable(model), r.Text("answers"),
			strings.Join(lines, "\n    "), render.Printable(fmt.Sprintf("%.200s", r.Text("reply"))))
	}
	t.findings(path, findings.Summary)
	t.Printf(demoClosing, s.Flags(), shellescape.Quote(model))
	return nil
}
