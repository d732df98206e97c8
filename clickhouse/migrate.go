package clickhouse

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"caravan/internal/base/digest"
)

// Migrations are numbered from 1 and never edited once released. Each statement
// can be run twice, because commands can start at once or be killed half way.
//
//go:embed migrations/*.sql views/*.sql
var sqlFiles embed.FS

// views is in order of dependency. They hold no data, so rather than being
// migrated they are all replaced whenever one of them changes.
var views = []string{
	"benchmarks", "entities", "contexts", "composition",
	"manifest", "corpora", "spelling_counts", "entity_counts", "rejected_records", "counted_corpora", "frequencies", "overlaps",
	"lexicons", "lexicon", "word_levels", "spelling_polysemy", "entity_polysemy", "top_entities",
	"prompt_sets", "open_sets", "probes", "failed_prompts", "qa_answers", "qa_results", "infill_answers", "infill_results", "ner_results",
	"finetunes", "entity_tokens", "vocabularies", "sampled_sentences", "pos_results",
	"live_summaries", "live_rankings", "entity_summaries", "entity_rankings", "main_sets",
	"graded_entities", "entity_scores", "spelling_scores", "spelling_tokens", "spelling_traits",
	"cbs_by_entity", "cbs", "gaps", "mean_gaps", "qa_gap", "ner_f1",
	"by_frequency", "by_overlap", "by_polysemy", "by_model_size", "by_country", "by_tokens", "by_vocabulary", "by_part_of_speech",
	"matched_gaps", "robustness", "model_differences", "hardest_entities",
}

const (
	unknownTable = 60

	createMigrations = `CREATE TABLE IF NOT EXISTS schema_migrations
		(version UInt32, views String, applied_at DateTime64(9, 'UTC') DEFAULT now64(9))
		ENGINE = MergeTree ORDER BY version`
)

var migrations, _ = fs.Glob(sqlFiles, "migrations/*.sql")

// Schema is the number of the last migration that this version has.
func Schema() int { return len(migrations) }

func (s *Store) migrate(ctx context.Context) error {
	type state struct {
		Version uint32 `ch:"latest"`
		Views   string `ch:"latest_views"`
	}
	stored, err := selectOne[state](ctx, s, "SELECT max(version) AS latest, argMax(views, applied_at) AS latest_views FROM schema_migrations")
	if exceptionCode(err) == unknownTable {
		stored, err = &state{}, s.exec(ctx, createMigrations)
	}
	if err != nil {
		return err
	}
	latest := uint32(len(migrations))
	if stored.Version > latest {
		return fmt.Errorf("this store was written by a newer caravan (schema %d; this one knows up to %d) and was left untouched: upgrade caravan",
			stored.Version, latest)
	}

	for version := stored.Version + 1; version <= latest; version++ {
		name := migrations[version-1]
		for statement := range strings.SplitSeq(strings.TrimSuffix(readSQL(name), ";\n"), ";\n\n") {
			if err := s.exec(ctx, statement); err != nil {
				return fmt.Errorf("applying %s: %w", name, err)
			}
		}
		if err := insertOne(ctx, s, "schema_migrations (version)", version); err != nil {
			return err
		}
	}

	var definitions []string
	for _, name := range views {
		definitions = append(definitions, "CREATE OR REPLACE VIEW "+name+" AS\n"+readSQL("views/"+name+".sql"))
	}
	wanted := digest.Of(strconv.Itoa(len(migrations)), digest.Of(definitions...))
	if stored.Views == wanted {
		return nil
	}
	for i, definition := range definitions {
		if err := s.exec(ctx, definition); err != nil {
			return fmt.Errorf("creating the view %s: %w", views[i], err)
		}
	}
	return insertOne(ctx, s, "schema_migrations (version, views)", latest, wanted)
}

func readSQL(name string) string {
	text, err := sqlFiles.ReadFile(name)
	if err != nil {
		panic(err) // The files are part of the binary.
	}
	return string(text)
}
