package matcher

import "unicode/utf8"

const (
	runeBits     = 21
	shortCluster = 64 / runeBits // As many characters as fit in a key.
	clusterBits  = 14            // A language has some thousands of clusters.
)

// clusters remembers the short ones that have been met, because composing one takes far longer than looking it up.
// It is a hash table of its own because text can have one every few words, and a map is too slow for that.
type clusters struct {
	slots [1 << clusterBits]rewritten
	used  int
}

// rewritten is a short cluster in the form. An empty one has no key.
type rewritten struct {
	key        uint64
	symbols    code
	characters [4]rune // For a judge, which has a symbol for each.
}

// find returns the slot that has a key, or else the empty one where it belongs.
func (c *clusters) find(key uint64) *rewritten {
	at := key * golden >> (64 - clusterBits)
	for c.slots[at].key != key && c.slots[at].key != 0 {
		at = (at + 1) % uint64(len(c.slots))
	}
	return &c.slots[at]
}

// golden spreads keys over a hash table.
const golden = 0x9E3779B97F4A7C15

func (c *clusters) remember(key uint64, symbols []byte, characters []rune) {
	known := rewritten{key: key}
	if len(symbols) > len(known.characters) {
		return
	}
	for _, symbol := range symbols {
		known.symbols = known.symbols.append(symbol)
	}
	copy(known.characters[:], characters)
	if c.used >= len(c.slots)/2 {
		*c = clusters{}
	}
	*c.find(key) = known
	c.used++
}

// putCluster writes the symbols of a cluster's form from n on, and returns their end.
func (c *Counter) putCluster(n int, cluster []rune) (end int) {
	if len(cluster) > shortCluster {
		return c.putCharacters(n, c.form.Cluster(string(cluster)))
	}
	var key uint64
	for _, r := range cluster {
		key = key<<runeBits | uint64(r+1)
	}
	if known := c.clusters.find(key); known.key == key {
		if c.judge != nil {
			*(*[len(known.characters)]rune)(c.judging.characters[n:]) = known.characters
		}
		return c.put(n, known.symbols)
	}
	characters := c.form.Cluster(string(cluster))
	end = c.putCharacters(n, characters)
	c.clusters.remember(key, c.symbols[n:end], characters)
	return end
}

func (c *Counter) putCharacters(n int, characters []rune) (end int) {
	if c.judge != nil {
		copy(c.judging.characters[n:], characters)
	}
	for _, r := range characters {
		n = c.put(n, c.encode(r))
	}
	return n
}

func isInvalid(r rune, size int) bool { return r == utf8.RuneError && size == 1 }
