package corpus

import (
	"fmt"
	"strconv"
	"strings"
)

// Select keeps some of the sources, by their places from 0. shards is a list
// such as "0-9,20". part is "K/N", for the Kth of N producers, from 1, which takes
// every Nth of those. Either may be empty.
func Select(sources []Source, shards, part string) ([]Source, error) {
	wanted := make([]bool, len(sources))
	if shards == "" {
		shards = "0-" + strconv.Itoa(len(sources)-1)
	}
	for item := range strings.SplitSeq(shards, ",") {
		first, last, ok := twoNumbers(item, "-")
		if !ok || first > last {
			return nil, fmt.Errorf("--shards takes numbers and ranges such as 0-9,20, not %q", item)
		}
		if last >= len(sources) {
			return nil, fmt.Errorf("--shards asks for shard %d, but there are %d, numbered from 0", last, len(sources))
		}
		for i := first; i <= last; i++ {
			wanted[i] = true
		}
	}
	k, n, ok := 1, 1, true
	if part != "" {
		k, n, ok = twoNumbers(part, "/")
		ok = ok && strings.Contains(part, "/")
	}
	if !ok || k < 1 || k > n {
		return nil, fmt.Errorf("--part takes K/N with K from 1 to N, such as 2/4, not %q", part)
	}
	var selected []Source
	place := 0
	for i, source := range sources {
		if wanted[i] {
			if place%n == k-1 {
				selected = append(selected, source)
			}
			place++
		}
	}
	return selected, nil
}

// twoNumbers reads "A", which stands for both, or A and B around a separator.
func twoNumbers(text, separator string) (a, b int, ok bool) {
	left, right, found := strings.Cut(text, separator)
	if !found {
		right = left
	}
	x, errA := strconv.ParseUint(strings.TrimSpace(left), 10, 31)
	y, errB := strconv.ParseUint(strings.TrimSpace(right), 10, 31)
	return int(x), int(y), errA == nil && errB == nil
}
