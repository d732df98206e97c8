package clickhouse_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"caravan/clickhouse"
	"caravan/internal/language"
	"caravan/internal/testenv"
	"caravan/internal/testenv/services"
)

const exactGaps = "SELECT model, n, round(value), round(reference_value), unanswered FROM gaps(score = 'exact') ORDER BY ALL"

// rebuilt returns what the next refresh builds, as each stage's name and its number of units.
func (s *study) rebuilt() string {
	s.Helper()
	last := s.stored("SELECT max(build) FROM builds")
	s.refresh()
	return strings.ReplaceAll(s.stored("SELECT concat(stage, ' ', count()) FROM builds FINAL WHERE build > "+last+" GROUP BY stage ORDER BY stage"), "\n", ", ")
}

func (s *study) expectRebuilt(why, want string) {
	s.Helper()
	if got := s.rebuilt(); got != want {
		s.Errorf("after %s, a refresh built %q, want %q", why, got, want)
	}
}

func TestARefreshBuildsOnlyWhatHasChanged(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	for _, model := range []string{"a", "b", "c"} {
		s.plant(run{model: model, entities: 4, reply: "text"})
	}
	s.plant(run{model: "a", task: "infill", entities: 4, reply: likelihood("-i")})
	s.expectRebuilt("four probes", "answers 4, columns 1, contrasts 10, parts 4, sets 1")
	s.expectRebuilt("nothing", "")
	s.exec("OPTIMIZE TABLE answers FINAL")
	s.exec("INSERT INTO answers SELECT * REPLACE (stored_at + 1 AS stored_at) FROM answers")
	s.expectRebuilt("a merge, and every answer delivered again", "")

	// The new run is set against nothing and against the two other models. Theirs are set against a's whole set, as before.
	s.plant(run{model: "a", set: "more", entities: 5, reply: "text"})
	s.expectRebuilt("one more probe", "answers 1, contrasts 3, parts 1, sets 1")

	s.saveTask("name: other\nask: generate\ncontexts: none\nprompt: '{entity}'\nscores: {short: length(reply) < 9}")
	lao, err := language.Parse("code: lo\nsource: Model-written.\nscripts: [Lao]\nalone: '\\p{Lao}'\n")
	testenv.Must(t, err)
	testenv.Must(t, s.store.Languages.Save(t.Context(), []*language.Rules{lao}))
	s.expectRebuilt("adding a task and a language", "")

	english, err := language.Parse("code: en\nsource: Model-written.\nlike: en\ndrop: x\n")
	testenv.Must(t, err)
	testenv.Must(t, s.store.Languages.Save(t.Context(), []*language.Rules{english}))
	if got := s.rebuilt(); !strings.HasPrefix(got, "answers 5,") {
		t.Errorf("after a change to the benchmark's own language, a refresh built %q", got)
	}
}

func TestFreshnessSaysWhatOtherClientsLack(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	const freshness = "SELECT name, built_at IS NOT NULL, changed, error FROM freshness WHERE kind = 'task' ORDER BY name"
	s.plant(run{entities: 4, reply: "if(i < 2, text, NULL)"})
	s.expectStored(freshness, "qa | 0 | 1 | ")
	s.expect(freshness, "qa | 1 | 0 | ")

	s.plant(run{entities: 4, reply: "'wrong'"})
	s.expectStored(freshness, "qa | 1 | 1 | ")
	s.expectStored(exactGaps, "m | 2 | 100 | 100 | 4")
	s.expect(exactGaps, "m | 4 | 50 | 50 | 0")
	s.expect("SELECT max(changed) FROM freshness", "0")
}

func TestAQueryRefreshesWhatItReads(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	s.plant(run{entities: 2, reply: "text"})
	s.exec("CREATE VIEW mine AS SELECT * FROM gaps(score = 'exact')")
	for _, c := range [][2]string{
		{"SELECT * FROM probes -- not gaps", ""},
		{"select * from `qa_results`", "answers"},
		{"SELECT * FROM mine", "answers columns contrasts parts sets"},
	} {
		testenv.Must(t, s.store.RefreshFor(t.Context(), c[0]))
		s.expectStored("SELECT arrayStringConcat(arraySort(groupUniqArray(stage)), ' ') FROM builds", c[1])
	}
}

func TestDerivedTablesCanBeDroppedAtAnyTime(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	s.plant(run{entities: 4, reply: rightIf("i > 0")})
	s.refresh()
	s.exec("DROP TABLE derived_prompt_scores")
	s.exec("DROP TABLE derived_contrasts")
	s.exec("DROP VIEW gaps")
	s.store = services.Open(t, s.config)
	s.expect(exactGaps, "m | 4 | 75 | 75 | 0")
}

func TestAViewOrAStageThatHasLeftTheSourceIsDropped(t *testing.T) {
	s := newStudy(t)
	s.exec("CREATE VIEW former AS SELECT 1")
	s.exec("CREATE VIEW users_own AS SELECT 1")
	s.exec("INSERT INTO definitions (name, kind) VALUES ('former', 'VIEW')")
	s.exec("INSERT INTO builds (stage, unit, build, name) VALUES ('former', 1, 1, 'former')")
	s.store = services.Open(t, s.config)
	s.expectStored("SELECT name FROM system.tables WHERE database = currentDatabase() AND name IN ('former', 'users_own')", "users_own")
	s.expectStored("SELECT count() FROM freshness WHERE name = 'former'", "0")
}

// doomed is a connection of a command that is killed when it has written to ClickHouse so many more times.
type doomed struct {
	net.Conn
	left *atomic.Int32
	kill func()
}

func (c doomed) Write(p []byte) (int, error) {
	if c.left.Add(-1) < 0 {
		c.kill()
		c.Close()
	}
	return c.Conn.Write(p)
}

// A refresh is killed later and later, until one ends. Readers see the old numbers or the new, and never both.
func TestAStoppedRefreshLeavesRightNumbers(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	s.plant(run{entities: 4, contexts: 2, reply: "if(c = 0, text, NULL)"})
	s.refresh()
	s.plant(run{entities: 4, contexts: 2, reply: "'wrong'"})
	const before, after = "m | 4 | 100 | 100 | 8", "m | 8 | 50 | 50 | 0"
	seen := map[string]bool{}
	for writes := int32(1); ; writes += 5 {
		left, config := atomic.Int32{}, s.config
		left.Store(math.MaxInt32)
		ctx, kill := context.WithCancel(t.Context())
		config.Dial = func(ctx context.Context) (net.Conn, error) {
			conn, err := s.config.Dial(ctx)
			return doomed{conn, &left, kill}, err
		}
		store, err := clickhouse.Open(t.Context(), config)
		testenv.Must(t, err)
		left.Store(writes)
		err = store.Refresh(ctx)
		kill()
		store.Close()
		got := s.stored(exactGaps)
		if seen[got] = true; got != before && got != after {
			t.Fatalf("stopped after %d writes, it left:\n%s", writes, got)
		}
		if err == nil {
			break
		} else if !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
	}
	if s.expect(exactGaps, after); !seen[before] {
		t.Error("no refresh was stopped early")
	}
	s.expect("SELECT count(), uniqExact(entity_id, context_id) FROM qa_answers", "16 | 16")
}

func TestRefreshesAtOnceLeaveRightNumbers(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	for i, refresh := range []func(*clickhouse.Store, context.Context) error{(*clickhouse.Store).Refresh, (*clickhouse.Store).RefreshAsIfTheLockHadLapsed} {
		s.plant(run{model: fmt.Sprint("m", i), entities: 4, reply: rightIf("i > 0")})
		var all errgroup.Group
		for range 3 {
			store := services.Open(t, s.config)
			all.Go(func() error { return refresh(store, t.Context()) })
		}
		testenv.Must(t, all.Wait())
		if i == 0 {
			s.expectStored("SELECT uniqExact(build) FROM derived_prompt_scores", "1")
		}
	}
	s.expectStored(exactGaps, "m0 | 4 | 75 | 75 | 0", "m1 | 4 | 75 | 75 | 0")
	s.expectStored("SELECT count() FROM qa_answers", "16")
}

func TestOutdatedBuildsAreDeleted(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	for answered := range 3 {
		s.plant(run{task: "pos", entities: 100, contexts: 300, reply: fmt.Sprintf("if(c < %d, '{}', NULL)", 298+answered)})
		s.refresh()
	}
	s.exec("ALTER TABLE derived_prompt_scores DELETE WHERE false SETTINGS mutations_sync = 1") // It waits for the sweep's.
	s.expectStored("SELECT uniqExact(build) FROM derived_prompt_scores", "2")
	s.expectStored("SELECT count() FROM prompt_scores", "60000")
}

func TestAFaultyScoreSpoilsNothingElse(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	const file = "name: own\nask: generate\ncontexts: none\nprompt: '{entity}'\nscores:\n  right: reply = answer\n  size: %s\n  number: toUInt8(reply) > 3\n"
	s.saveTask(fmt.Sprintf(file, "length(reply) / 2"))
	s.plant(
		run{model: "digits", task: "own", entities: 2, reply: "toString(i)"},
		run{model: "words", task: "own", entities: 2, reply: "if(i = 0, 'four', '1')"},
		run{model: "words", entities: 2, reply: "text"})
	const scored = "SELECT model, arraySort(groupUniqArray(score)) FROM spelling_scores GROUP BY model ORDER BY model"
	s.expect(scored, "digits | ['own.number','own.right','own.size']", "words | ['own.right','qa.contains','qa.exact','qa.lenient']")
	faults, err := s.store.Faults(t.Context())
	testenv.Must(t, err)
	if len(faults) != 2 || !strings.Contains(faults[0].Error, `own.number is missing for the model "words"`) || !strings.Contains(faults[0].Error, "'four'") ||
		!strings.Contains(faults[1].Error, `own.size is missing for the model "words" on the set own: it gives 2 for the reply "four"`) {
		t.Errorf("the faults are %q", faults)
	}
	s.expect("SELECT name FROM freshness WHERE error != ''", "own")
	s.expect("SELECT count() > 0 FROM findings", "1")

	s.saveTask(fmt.Sprintf(strings.Replace(file, "toUInt8", "toUInt8OrZero", 1), "length(reply) / 4"))
	s.expect("SELECT value FROM gaps(score = 'own.size') WHERE model = 'words'", "62.5")
	s.expect("SELECT count() FROM freshness WHERE error != ''", "0")
}

func TestARefreshEndsIfNoReplyCanBeRead(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	config := services.NewDatabase(t) // The test spoils it for any other.
	s := &study{t, config, services.Open(t, config)}
	s.exec("INSERT INTO benchmark_loads (benchmark, version, languages, culture, reference_culture) VALUES ('b', 'v', ['en'], 'Arab', 'Western')")
	s.plant(run{entities: 2, reply: "text"})
	s.exec("CREATE OR REPLACE FUNCTION caravan_unfinished AS (reply) -> throwIf(reply != '', 'spoilt')")
	s.expect("SELECT name, error LIKE '%prompt_scores.sql failed: spoilt%' FROM freshness WHERE error != ''", "qa | 1")
}

func TestStoresOnOneServerKeepTheirOwnFunctions(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	other := services.Open(t, services.Database(t))
	english, err := language.Parse("code: en\nsource: Model-written.\nlike: en\ndrop: x\n")
	testenv.Must(t, err)
	testenv.Must(t, other.Languages.Save(t.Context(), []*language.Rules{english}))
	const folded = "SELECT caravan_fold_in('en', 'Sfax')"
	if got := services.Column(t, other, folded); got[0] != "sfa" {
		t.Errorf("the other store folds it to %q", got)
	}
	s.expectStored(folded, "sfax")
}
