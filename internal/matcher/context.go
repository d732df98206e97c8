package matcher

// context is what surrounds a match. Where no word character follows the match,
// it is the state of a small automaton that has read the run of word characters
// before it, against the proclitics [وف]?([بكل]|[بك]?ال|لل)?
type context uint8

const (
	boundary    context = iota // The run is empty: a whole word.
	conjunction                // و or ف
	preposition                // ... then ب or ك
	lam                        // ... or ل
	article                    // ... ending in ال or لل
	alif                       // The first half of ال: not a proclitic yet.
	insideWord                 // No proclitic, whatever follows.
	followed                   // A word character follows the match.
	contexts
)

// lookBehind is the longest proclitic and the boundary before it, in characters.
const lookBehind = 5

var procliticLetters = []rune("وفبكال")

// after returns the context once a word character has been read.
func (c context) after(letter rune) context {
	switch {
	case (letter == 'و' || letter == 'ف') && c == boundary:
		return conjunction
	case (letter == 'ب' || letter == 'ك') && c <= conjunction:
		return preposition
	case letter == 'ل' && c <= conjunction:
		return lam
	case letter == 'ل' && (c == lam || c == alif):
		return article
	case letter == 'ا' && c <= preposition:
		return alif
	}
	return insideWord
}

// contextBits is the width of a field of a contextMap. Shifts take their count
// modulo 64, so with six bits a step is one shift and nothing else.
const contextBits = 6

// contextMap maps each context to another. Field c holds the offset of the field of c's image.
type contextMap uint64

func newContextMap(image func(context) context) (m contextMap) {
	for c := range followed {
		m |= contextMap(image(c)) * contextBits << (c * contextBits)
	}
	return m | contextMap(followed)*contextBits<<(followed*contextBits)
}

func (m contextMap) of(c context) context {
	return context(m>>(c*contextBits)&63) / contextBits
}

// contextSteps returns what each symbol does to a context.
func contextSteps(a *alphabet) (steps [256]contextMap) {
	for symbol := range steps {
		steps[symbol] = newContextMap(func(context) context {
			if symbol&wordBit == 0 {
				return boundary
			}
			return insideWord
		})
	}
	for _, letter := range procliticLetters {
		steps[byte(a.known[letter])] = newContextMap(func(c context) context { return c.after(letter) })
	}
	return steps
}
