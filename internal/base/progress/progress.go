// Package progress reports on standard error: with a bar on a terminal, and with plain lines anywhere else.
package progress

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"
)

// screen keeps log lines from landing in the middle of the bar.
var screen struct {
	sync.Mutex
	drawn bool
}

func write(text string, isBar bool) {
	screen.Lock()
	defer screen.Unlock()
	if screen.drawn {
		text = "\r\x1b[K" + text
	}
	screen.drawn = isBar
	_, _ = io.WriteString(os.Stderr, text)
}

// Unit is what a Bar counts: Bytes, or the plural of a noun.
type Unit string

// Bytes are shown in MB and GB.
const Bytes Unit = "bytes"

func (u Unit) format(n float64) string {
	switch {
	case u == Bytes:
		return humanize.Bytes(uint64(n))
	case n < 100:
		return humanize.FtoaWithDigits(n, 1) + " " + string(u)
	}
	return humanize.Comma(int64(n)) + " " + string(u)
}

// Bar follows one piece of work. It is safe for concurrent use.
type Bar struct {
	Done    atomic.Int64
	Total   atomic.Int64 // 0 while unknown.
	Skipped atomic.Int64 // The part of Done that took no time, and is left out of the rate.

	label string
	unit  Unit
	pace  pace // Only the goroutine that draws the bar uses it.
	stop  func()
}

const (
	lookInterval = 200 * time.Millisecond
	looksPerLine = 50 // Away from a terminal.
)

// Start shows a bar until Stop is called.
func Start(label string, unit Unit) *Bar {
	b := &Bar{label: label, unit: unit}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { b.follow(ctx) })
	b.stop = func() { cancel(); running.Wait() }
	return b
}

func (b *Bar) follow(ctx context.Context) {
	fd := int(os.Stderr.Fd())
	isTerminal := term.IsTerminal(fd) && os.Getenv("TERM") != "dumb"
	started, ticks := time.Now(), time.Tick(lookInterval)
	for looks := 1; ; looks++ {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		elapsed := time.Since(started)
		b.look(elapsed)
		switch {
		case isTerminal:
			width, _, _ := term.GetSize(fd)
			if width <= 0 {
				width = 80
			}
			write(b.line(elapsed, width-1), true)
		case looks%looksPerLine == 0:
			write(b.line(elapsed, 0)+"\n", false)
		}
	}
}

// look notes how much real work has been done by now.
func (b *Bar) look(elapsed time.Duration) {
	b.pace.observe(elapsed, float64(b.Done.Load()-b.Skipped.Load()))
}

// Write counts bytes as done, so that a Bar can follow a stream.
func (b *Bar) Write(p []byte) (int, error) {
	b.Done.Add(int64(len(p)))
	return len(p), nil
}

// Stop takes the bar away.
func (b *Bar) Stop() {
	b.stop()
	write("", false)
}

// line describes the progress. Given a width, it fits that and draws a bar in the room left.
func (b *Bar) line(elapsed time.Duration, width int) string {
	done, total := float64(b.Done.Load()), float64(b.Total.Load())
	average := max(0, done-float64(b.Skipped.Load())) / elapsed.Seconds()
	figures := fmt.Sprintf("%s, %s/s", b.unit.format(done), b.unit.format(average))
	share := 0.0
	if total > 0 {
		share = min(1, done/total)
		figures = fmt.Sprintf("%d%%, %s", int(100*share), figures)
		if left, isKnown := b.pace.timeFor(max(0, total-done), elapsed); isKnown {
			figures += fmt.Sprintf(", %s left", left)
		}
	}
	if width == 0 {
		return b.label + ": " + figures
	}
	label := fmt.Sprintf("%.*s", max(0, width-len(figures)-15), b.label)
	if room := min(30, width-len([]rune(label))-len(figures)-4); total > 0 && room > 0 {
		filled := int(share * float64(room))
		label += " [" + strings.Repeat("=", filled) + strings.Repeat(" ", room-filled) + "]"
	}
	return fmt.Sprintf("%.*s", width, label+" "+figures)
}

// Log is a slog.Handler that writes "message (key: value)" above the bar.
type Log struct{ attrs []slog.Attr }

// Enabled leaves out debugging messages.
func (Log) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }

// WithAttrs adds attrs to every later line.
func (l Log) WithAttrs(attrs []slog.Attr) slog.Handler {
	return Log{append(l.attrs[:len(l.attrs):len(l.attrs)], attrs...)}
}

// WithGroup ignores the group: the lines are flat.
func (l Log) WithGroup(string) slog.Handler { return l }

// Handle writes one line.
func (l Log) Handle(_ context.Context, record slog.Record) error {
	record.AddAttrs(l.attrs...)
	var details []string
	record.Attrs(func(a slog.Attr) bool {
		details = append(details, a.Key+": "+a.Value.String())
		return true
	})
	line := map[slog.Level]string{slog.LevelWarn: "warning: ", slog.LevelError: "error: "}[record.Level] + record.Message
	if len(details) > 0 {
		line += " (" + strings.Join(details, "; ") + ")"
	}
	write(line+"\n", false)
	return nil
}
