package gunzip

const (
	copySize   = 32                 // The fast loop copies a match in pieces of this size, and so writes past its end.
	symbolRoom = 1 + 258 + copySize // The most that one step writes.
)

// inflateSymbols goes on with a block: by the fast loop for as long as it can, and then by one symbol.
func (r *reader) inflateSymbols() error {
	r.in.rest()
	member := r.out[r.first : historySize+batchSize]
	bit, written := run(&r.codes.tables, r.in.data, r.in.bit, member, len(r.out)-r.first)
	if r.in.bit, r.out = bit, r.out[:r.first+written]; r.isFull() {
		return nil
	}
	switch symbol := r.codes.symbols.decode(&r.in); {
	case symbol < 0 || symbol >= firstLength+len(lengthSpans) || r.in.overrun() != nil:
		return errDamaged
	case symbol < endOfBlock:
		r.out = append(r.out, byte(symbol))
	case symbol == endOfBlock:
		r.endBlock()
	default:
		return r.copyMatch(r.value(lengthSpans[symbol-firstLength]))
	}
	return nil
}

func (r *reader) value(s span) int { return s.base + r.in.take(s.extraBits) }

func (r *reader) copyMatch(length int) error {
	symbol := r.codes.distances.decode(&r.in)
	if symbol < 0 || symbol >= len(distanceSpans) {
		return errDamaged
	}
	from := len(r.out) - r.value(distanceSpans[symbol])
	if from < r.first || r.in.overrun() != nil {
		return errDamaged
	}
	for end := len(r.out) + length; len(r.out) < end; { // A match may reach into its own bytes, which then repeat.
		r.out = append(r.out, r.out[from:min(len(r.out), from+end-len(r.out))]...)
	}
	return nil
}
