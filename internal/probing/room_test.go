package probing_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

const (
	longName = "جامع السلطان قابوس الأكبر في ولاية بوشر بمحافظة مسقط"
	towns    = "locations,Arab,Oman," + longName + ",Muscat\nlocations,Western,Italy,روما,Rome\n"
	exact    = "SELECT count(), sum(exact), countIf(finish_reason = 'length') FROM qa_results WHERE model = '%s'"
)

func copies(entity string) string { return entity }

func TestRoom(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	l := newLab(t)
	l.load("towns", towns)
	l.run("a model that copies a long name is right", testRoomForTheAnswer)
	l.run("the user's limit is kept", testLimit)
	l.run("earlier replies that lacked room are asked again once", testAskingAgain)
	l.run("earlier thinking is finished, or fails", testEarlierThinking)
	l.run("prompts that share a request", testSharedRequest)
}

func testRoomForTheAnswer(l *lab) {
	l.mustProbe(l.newTalker(copies).as("copier"))
	l.expect(fmt.Sprintf(exact, "copier"), "4 | 4 | 0")
}

func testLimit(l *lab) {
	server := l.newTalker(copies)
	spec := server.as("limited")
	spec.MaxTokens = 30
	l.mustProbe(spec)
	l.expect(fmt.Sprintf(exact, "limited"), "4 | 3 | 1")
	server.asked()
	l.mustProbe(spec)
	_, err := l.probe(server.as("limited"))
	if rooms := server.asked(); len(rooms) > 0 || err == nil || !strings.Contains(err.Error(), "has answers under the settings") {
		l.Errorf("a repeat and a probe without the limit asked %v, and gave %v", rooms, err)
	}
}

// asFormat2 has a model answer in 30 tokens, and then leaves its rows as storage format 2 wrote them.
func (l *lab) asFormat2(name string, say func(string) string) {
	spec := l.newTalker(say).as(name)
	spec.MaxTokens = 30
	l.mustProbe(spec)
	change := func(table, how string) {
		l.expect(fmt.Sprintf("ALTER TABLE %s %s WHERE model = '%s' SETTINGS mutations_sync = 1", table, how, name))
	}
	for table, precedence := range map[string]string{"replies": "-toUnixTimestamp64Nano(now64(9))", "answers": "9223372036854775807 - toUnixTimestamp64Nano(stored_at)"} {
		l.expect(fmt.Sprintf("CREATE OR REPLACE TABLE earlier ENGINE = Memory AS SELECT * EXCEPT (room, precedence), %s AS precedence FROM %s WHERE model = '%s'", precedence, table, name))
		change(table, "DELETE")
		columns := "* EXCEPT (room, precedence), precedence"
		l.expect(fmt.Sprintf("INSERT INTO %s (%s) SETTINGS insert_allow_materialized_columns = 1 SELECT * FROM earlier", table, columns))
	}
	change("reply_origins", "DELETE")
	change("model_bindings", `UPDATE decoding = '{"max_tokens":30}'`)
	testenv.Must(l, l.store.Refresh(l.Context()))
}

func testAskingAgain(l *lab) {
	rambles := func(entity string) string {
		if entity == "" {
			return "4"
		}
		return strings.Repeat(entity, 100)
	}
	l.asFormat2("wordy", rambles)
	server := l.newTalker(rambles)
	l.mustProbe(server.as("wordy"))
	l.mustProbe(server.as("wordy"))
	rooms := server.asked()
	slices.Sort(rooms)
	// Each has 30 tokens and one for each byte of its name. The last is the test for thinking.
	if want := []int{34, 36, 38, 30 + len(longName), 2048}; !slices.Equal(rooms, want) {
		l.Errorf("the requests had the rooms %v, want %v", rooms, want)
	}
	l.expect("SELECT DISTINCT lengthUTF8(reply) FROM qa_results WHERE model = 'wordy' ORDER BY ALL", "34", "36", "38", fmt.Sprint(30+len(longName)))
}

// Cut-off thinking that the template had opened was stored as an answer.
func testEarlierThinking(l *lab) {
	l.asFormat2("thinker", func(string) string { return strings.Repeat("Hm. ", 10) })
	summary, err := l.probe(l.newTalker(func(entity string) string {
		if entity == "Rome" {
			return strings.Repeat("Hm. ", 9000)
		}
		return strings.Repeat("Hm. ", 100) + "</think>" + entity
	}).as("thinker"))
	if summary.After.Failed != 1 || err == nil || !strings.Contains(err.Error(), "thinking, with no answer") {
		l.Errorf("got %+v and %v", summary.After, err)
	}
	l.expect(fmt.Sprintf(exact, "thinker"), "3 | 3 | 0")
}

func testSharedRequest(l *lab) {
	short, long := "x", strings.Repeat("y", 60)
	l.load("twins", fmt.Sprintf("locations,Arab,%s,صور,Sur\nlocations,Western,%s,صور,Sur\nlocations,Arab,%[2]s,عمان,Oman\nlocations,Western,%[1]s,عمان,Oman\n", short, long))
	file := testenv.Write(l, l.dir, "where.yaml", "name: where\nask: generate\nprompt: '<{entity}>?'\nanswer: '{country}'\nscores: {right: reply = answer}")
	l.mustProbe(l.newTalker(func(string) string { return long }).as("sharer", file))
	l.expect("SELECT count(), sum(value) FROM task_results WHERE task = 'where' AND length(answer) = 60", "4 | 4")
}
