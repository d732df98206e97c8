package progress

import "time"

// A time left is given only when the pace has been seen for long enough, and has held.
const (
	leastAdvances = 5 // Fewer may all belong to a slow start, such as the few prompts that open a set.
	// The pace must have been measured for this long, or over this share of what is left.
	leastTime  = time.Minute
	leastShare = 0.02
	// The earlier and the later half of the advances may differ in pace by this factor.
	mostChange = 2.0
	// Older advances are forgotten, so that the estimate follows a lasting change of pace.
	remembered = 10 * time.Minute
)

// advance is a moment at which more work was found done.
type advance struct {
	at   time.Duration
	done float64
}

// pace estimates the time left. It measures from the first advance, and so leaves out the time that it took to start.
type pace struct{ advances []advance }

func (p *pace) observe(at time.Duration, done float64) {
	// Work can be taken back, as when it turns out to have been skipped.
	for len(p.advances) > 0 && done < p.advances[len(p.advances)-1].done {
		p.advances = p.advances[:len(p.advances)-1]
	}
	if n := len(p.advances); done <= 0 || (n > 0 && done == p.advances[n-1].done) {
		return
	}
	p.advances = append(p.advances, advance{at, done})
	for len(p.advances) > leastAdvances && at-p.advances[0].at > remembered {
		p.advances = p.advances[1:]
	}
}

// timeFor returns how long the remaining work will take, if that can be told.
func (p *pace) timeFor(remaining float64, now time.Duration) (_ time.Duration, isKnown bool) {
	if len(p.advances) < leastAdvances {
		return 0, false
	}
	first, middle, last := p.advances[0], p.advances[len(p.advances)/2], p.advances[len(p.advances)-1]
	measured := last.at - first.at
	earlier, later := rate(first, middle), rate(middle, last)

	isTooSoon := measured < leastTime && last.done-first.done < leastShare*remaining
	isChanging := earlier > mostChange*later || later > mostChange*earlier
	hasStalled := now-last.at > measured/2
	if isTooSoon || isChanging || hasStalled {
		return 0, false
	}
	return time.Duration(remaining/rate(first, last)) * time.Second, true
}

// rate is in units of work a second.
func rate(from, to advance) float64 { return (to.done - from.done) / (to.at - from.at).Seconds() }
