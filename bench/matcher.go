package main

import (
	"fmt"
	"log"
	"runtime/debug"
)

// benchMatchers gives the engines turns, so that a change in the machine's speed falls on all of them.
func benchMatchers(languages []*workload) {
	for _, l := range append(languages, news("ja", "japanese"), news("hi", "indian")) {
		all := engines(l)
		debug.FreeOSMemory() // Also finishes the collection that building set off.
		speeds := make([][]float64, len(all))
		for range *rounds {
			for i, e := range all {
				seconds, got := e.pass()
				if got != e.want {
					log.Fatalf("%s counts %+v in %s, not %+v", e.name, got, l.code, e.want)
				}
				speeds[i] = append(speeds[i], float64(len(l.text))/1e6/seconds)
			}
		}
		var fastestPeer float64
		for i, e := range all {
			if e.close(); !e.ours {
				fastestPeer = max(fastestPeer, median(speeds[i]))
			}
		}
		w := table(fmt.Sprintf("Matchers, %s: %d spellings, %.0f MB, one core, median of %d", l.code, len(l.spellings), float64(len(l.text))/1e6, *rounds),
			"engine\tMB/s\tto fastest peer\tbuild s\tGo heap MB")
		for i, e := range all {
			memory := "-"
			if e.memory > 0 {
				memory = fmt.Sprintf("%.0f", e.memory/1e6)
			}
			fmt.Fprintf(w, "%s\t%.0f\t%.2f\t%.2f\t%s\n", e.name, median(speeds[i]), median(speeds[i])/fastestPeer, e.build, memory)
		}
		check(w.Flush())
		fmt.Printf("--fold against unfolded: %.2f\n", median(speeds[1])/median(speeds[0]))
	}
	debug.FreeOSMemory()
}
