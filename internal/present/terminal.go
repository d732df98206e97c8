// Package present writes what commands return, for the terminal. Beneath it are progress, tables, figures and the report.
package present

import (
	"fmt"
	"io"
)

// Terminal writes each kind of result as text.
type Terminal struct{ Out io.Writer }

// Printf writes text that is no result.
func (t Terminal) Printf(format string, args ...any) { fmt.Fprintf(t.Out, format, args...) }

// Dropped says that something is gone.
func (t Terminal) Dropped(name string) { t.Printf("%s: dropped\n", name) }
