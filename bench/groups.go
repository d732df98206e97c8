package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"caravan/clickhouse"
)

// manyGroupsSQL makes up 10 models' answers to QA, about 30 entities of each of 200 cultures in 5 contexts. The cultures differ, so most gaps have parts.
const manyGroupsSQL = `INSERT INTO benchmark_loads (benchmark, version, languages, groups, reference_culture)
SELECT 'b', 'v', ['en'], arrayFilter(name -> name != {reference:String}, arrayMap(g -> concat('g', g), range(200))), {reference:String};
INSERT INTO prompt_set_rows (prompt_set, benchmark, version, task, selection, prompts) VALUES ('s', 'b', 'v', 'qa', '{}', 30000);
INSERT INTO subscriptions (model, prompt_set) SELECT concat('m', number), 's' FROM numbers(10);
INSERT INTO answers (model, prompt_set, benchmark, task, entity_id, type, culture, lang, context_id, text, reply)
WITH x -> sipHash64(x) / pow(2, 64) AS chance
SELECT concat('m', m), 's', 'b', 'qa', concat(g, 'x', e) AS id, 'food', concat('g', g), 'en', concat('c', c), id, if(chance((m, id, c)) < 0.3 * chance(id) + 0.6 * chance(g), id, '-')
FROM system.one ARRAY JOIN range(10) AS m ARRAY JOIN range(200) AS g ARRAY JOIN range(30) AS e ARRAY JOIN range(5) AS c`

func benchGroups([]*workload) {
	for _, c := range []struct{ reference, about string }{{"g0", "one reference"}, {"", "all the others"}} {
		f := folder(filepath.Join(*workDir, "groups"))
		check(os.RemoveAll(string(f)))
		service := holdClickHouse(string(f))
		store := openStore(service) // A command would refresh after each statement.
		for statement := range strings.SplitSeq(manyGroupsSQL, ";\n") {
			statement = strings.ReplaceAll(statement, "{reference:String}", clickhouse.Literal(c.reference))
			check(store.Query(context.Background(), statement, func([]clickhouse.Column) error { return nil }, func([]any) error { return nil }))
		}
		store.Close()
		about := "10 models and 200 cultures, against " + c.about
		f.timeFirstRefresh(about)
		w := table("Whole commands, on "+about+"; medians of 3", "view\trows\tseconds")
		for _, view := range []string{"findings", "gaps(score = 'exact')"} {
			var rows string
			seconds := medianSeconds(func() { rows = strings.TrimSpace(f.run(everyColumn(view)...)) })
			fmt.Fprintf(w, "%s\t%s\t%.2f\n", view, rows, seconds)
		}
		check(w.Flush())
		service.Close()
	}
}
