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

	label   string
	unit    Unit
	started time.Time
	stop    func()
}

// Start shows a bar until Stop is called.
func Start(label string, unit Unit) *Bar {
	b := &Bar{label: label, unit: unit, started: time.Now()}
	interval, show := 10*time.Second, func() { write(b.line(time.Since(b.started), 0)+"\n", false) }
	if fd := int(os.Stderr.Fd()); term.IsTerminal(fd) && os.Getenv("TERM") != "dumb" {
		interval, show = 200*time.Millisecond, func() {
			width, _, _ := term.GetSize(fd)
			if width <= 0 {
				width = 80
			}
			write(b.line(time.Since(b.started), width-1), true)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for ticks := time.Tick(interval); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				show()
			}
		}
	})
	b.stop = func() { cancel(); running.Wait() }
	return b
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
	rate := max(0, done-float64(b.Skipped.Load())) / elapsed.Seconds()
	figures := fmt.Sprintf("%s, %s/s", b.unit.format(done), b.unit.format(rate))
	share := 0.0
	if total > 0 {
		share = min(1, done/total)
		figures = fmt.Sprintf("%d%%, %s", int(100*share), figures)
		if rate > 0 {
			figures += fmt.Sprintf(", %s left", time.Duration(max(0, total-done)/rate)*time.Second)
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
