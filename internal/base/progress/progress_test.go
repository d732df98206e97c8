package progress

import (
	"testing"
	"time"
)

func TestLine(t *testing.T) {
	b := &Bar{label: "counting", unit: Bytes}
	b.Done.Store(100e6)
	b.Skipped.Store(100e6)
	for second := range time.Duration(10) {
		b.Done.Add(20e6)
		b.look((second + 1) * time.Second)
	}
	if got := b.line(10*time.Second, 0); got != "counting: 300 MB, 20 MB/s" {
		t.Errorf("with no total: %q", got)
	}
	b.Total.Store(1500e6)
	for width, want := range map[int]string{
		0:  "counting: 20%, 300 MB, 20 MB/s, 1m0s left",
		58: "counting [===            ] 20%, 300 MB, 20 MB/s, 1m0s left",
		12: " 20%, 300 MB",
	} {
		if got := b.line(10*time.Second, width); got != want {
			t.Errorf("width %d: got %q, want %q", width, got, want)
		}
	}
}
