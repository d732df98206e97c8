package producers

import (
	"os"
	"slices"
	"testing"
	"time"

	"caravan/clickhouse"
	"caravan/internal/services/embedded"
	"caravan/internal/testenv"
	"caravan/internal/testenv/services"
	"caravan/topics"
)

func TestMain(m *testing.M) {
	embedded.Main()
	os.Exit(m.Run())
}

func TestResendsBackOff(t *testing.T) {
	cluster := services.Cluster(t, t.TempDir())
	for after, want := range map[time.Duration][]int{ // The seconds between sends.
		time.Second:      {1, 2, 4, 8, 16},
		2 * time.Second:  {2, 4, 8, 16, 32},
		2 * time.Minute:  {120, 240, 300, 300, 300},
		10 * time.Minute: {600, 600, 600, 600, 600},
	} {
		o, err := openOutbox(t.Context(), nil, cluster, cluster.Blocks(), Flow{WindowBytes: 2 << 20, ResendAfter: after, Patience: time.Minute})
		testenv.Must(t, err)
		testenv.Must(t, o.send(t.Context(), &attempt{}, topics.Block{}))
		p := o.pending[clickhouse.BlockID{}]
		var got []int
		for waited := 0; len(got) < len(want); waited++ {
			sent := time.Now().Add(-time.Duration(waited)*time.Second - time.Millisecond)
			p.sent = sent
			testenv.Must(t, o.resend(false))
			if p.sent != sent {
				got, waited = append(got, waited), 0
			}
		}
		if o.close(); !slices.Equal(got, want) {
			t.Errorf("with resend_after %v: got %v, want %v", after, got, want)
		}
	}
}
