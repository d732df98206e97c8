package language

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"caravan/internal/language/spelling"
)

// Form is the one way in which names and text are written before they are compared. Accents are composed, as in Unicode's NFC, and
// each typed form of a character becomes the plain one. A folded form also does what Rules.Fold does, and has one space for any run of spaces and tabs.
//
// The unit that it works on is a cluster: a character, with the marks and the dropped characters that follow it.
// It is safe for concurrent use.
type Form struct {
	Rules  *Rules // The language's, with their clitics in this form.
	Folded bool

	characters *[planeSize]Character // For U+0000 to U+FFFF.
	rarer      []func() []Character  // For each plane of Unicode after that. Most are never needed.
}

// Character is what a form makes of one.
type Character struct {
	// Starts is true if it begins a cluster, so that nothing before it can change it.
	Starts bool
	// Simple characters are rewritten one by one, unless their cluster has one that is not simple.
	Simple bool
	// Sorted is true of a mark that is not simple only because marks in a row are put in order. As its cluster's only mark, it stays as it is.
	Sorted bool
	// Becomes is what a simple or sorted character is rewritten as, or spelling.Dropped.
	Becomes rune
}

// Form returns the language's form, folded or not.
func (r *Rules) Form(fold bool) *Form {
	if fold {
		return r.foldedForm()
	}
	return r.plainForm()
}

func newForm(r *Rules, fold bool) *Form {
	own := *r
	f := &Form{Rules: &own, Folded: fold}
	f.characters = (*[planeSize]Character)(tabled(f.describe)())
	for first := rune(planeSize); first <= unicode.MaxRune; first += planeSize {
		f.rarer = append(f.rarer, tabled(func(c rune) Character { return f.describe(first + c) }))
	}
	own.proclitics, own.enclitics = r.proclitics.mapped(f.String), r.enclitics.mapped(f.String)
	return f
}

// Of returns what the form makes of a character.
func (f *Form) Of(c rune) Character {
	if c < planeSize {
		return f.characters[c]
	}
	return f.ofRarer(c)
}

//go:noinline
func (f *Form) ofRarer(c rune) Character { return f.rarer[c/planeSize-1]()[c%planeSize] }

func (f *Form) describe(c rune) Character {
	var room [3]rune
	rewritten, own := f.appendRewritten(room[:0], c), compositionOf(c)
	if len(rewritten) == 0 {
		return Character{Simple: own.stays, Becomes: spelling.Dropped}
	}
	first := own
	if rewritten[0] != c {
		first = compositionOf(rewritten[0])
	}
	simple := len(rewritten) == 1 && own.isSimple() && first.isSimple()
	return Character{Starts: own.starts && first.starts, Simple: simple, Sorted: !simple && own.stays && rewritten[0] == c, Becomes: rewritten[0]}
}

// composition is what NFC does with a character.
type composition struct {
	starts bool  // It neither joins nor passes the character before it.
	stays  bool  // It is never replaced, and never joins the character before it.
	class  uint8 // Marks in a row are sorted by this. It is 0 for other characters.
}

func compositionOf(c rune) composition {
	text := string(c)
	properties := norm.NFC.PropertiesString(text)
	return composition{properties.BoundaryBefore(), norm.NFC.QuickSpanString(text) == len(text), properties.CCC()}
}

// isSimple is true of viramas too, which most Indic words have. Marks of one class are never out of order
// among themselves, so a cluster that needs sorting always has another mark, which is not simple.
func (c composition) isSimple() bool {
	const virama = 9
	return c.stays && (c.class == 0 || c.class == virama)
}

// appendRewritten does all that the form does to a character, except for composing it.
func (f *Form) appendRewritten(dst []rune, c rune) []rune {
	plain, isTyped := spelling.TypedFor(c)
	if !isTyped {
		return f.appendFolded(dst, c)
	}
	for _, c := range plain {
		dst = f.appendFolded(dst, c)
	}
	return dst
}

func (f *Form) appendFolded(dst []rune, c rune) []rune {
	if !f.Folded {
		return append(dst, c)
	}
	switch folded := f.Rules.Fold(c); {
	case folded == spelling.Dropped, unicode.Is(unicode.Bidi_Control, c):
		return dst
	case c == '\t':
		return append(dst, ' ')
	case folded != c:
		return appendPlain(dst, folded)
	}
	return append(dst, c)
}

// appendPlain is for a language file that merges characters into one that no form has, such as ’.
func appendPlain(dst []rune, c rune) []rune {
	plain, isTyped := spelling.TypedFor(c)
	if !isTyped {
		plain = norm.NFC.String(string(c))
	}
	if first, size := utf8.DecodeRuneInString(plain); size > 0 {
		return append(dst, first)
	}
	return dst
}

// Cluster rewrites one cluster of valid UTF-8. The result has no more characters than the cluster has bytes.
func (f *Form) Cluster(cluster string) (rewritten []rune) {
	// Rewriting can leave more to compose: H with a line below has no composed form, but its lower case has.
	for range len(cluster) + 1 {
		rewritten = rewritten[:0]
		for _, c := range compose(cluster) {
			rewritten = f.appendRewritten(rewritten, c)
		}
		if string(rewritten) == cluster {
			break
		}
		cluster = string(rewritten)
	}
	return rewritten
}

// compose is NFC for a cluster, without the joiner that the library puts after every 30 marks in a row.
func compose(cluster string) string {
	composed := norm.NFC.String(cluster)
	_, first := utf8.DecodeRuneInString(composed)
	return composed[:first] + strings.ReplaceAll(composed[first:], norm.GraphemeJoiner, "")
}

// MaxCluster is the longest cluster that Boundary keeps whole, in bytes.
const MaxCluster = 512

// Boundary returns the first offset from at on where text can be cut, so that its two parts have the form of the whole.
// Inside a cluster that goes on for more than MaxCluster, it returns at.
func (f *Form) Boundary(text []byte, at int) int {
	if at == 0 || text[at-1] == '\n' {
		return at
	}
	window := text[at:min(len(text), at+MaxCluster+utf8.UTFMax)]
	if rest := f.ClusterRest(window); rest <= MaxCluster {
		return at + rest
	}
	return at
}

// ClusterRest returns how many of a text's first bytes belong to the cluster before them.
func (f *Form) ClusterRest(text []byte) (n int) {
	for n < len(text) {
		c, size := utf8.DecodeRune(text[n:])
		if isInvalid(c, size) || f.Of(c).Starts {
			break
		}
		n += size
	}
	return n
}

func isInvalid(c rune, size int) bool { return c == utf8.RuneError && size == 1 }
