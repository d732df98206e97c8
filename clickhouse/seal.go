package clickhouse

import (
	"context"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// SealSets stores the summaries of every set that a model has answered in full. That changes no
// result, and spares the views from reading its answers again. A set is named last, so one that is named is whole.
func (s *Store) SealSets(ctx context.Context) error {
	type set struct {
		Model string `ch:"model"`
		ID    string `ch:"prompt_set"`
	}
	complete, err := selectAll[set](ctx, s, "SELECT model, prompt_set FROM probes WHERE NOT sealed AND answered = prompts")
	if err != nil {
		return err
	}
	for _, set := range complete {
		for _, statement := range []string{
			"INSERT INTO sealed_summaries SELECT * FROM live_summaries WHERE model = @model AND prompt_set = @set",
			"INSERT INTO sealed_rankings SELECT * FROM live_rankings WHERE model = @model AND prompt_set = @set",
			"INSERT INTO sealed_sets SELECT @model, @set",
		} {
			if err := s.exec(ctx, statement, ch.Named("model", set.Model), ch.Named("set", set.ID)); err != nil {
				return err
			}
		}
	}
	return nil
}
