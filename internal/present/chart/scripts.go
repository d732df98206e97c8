package chart

import (
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/di"
	typeface "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Text beyond Western Europe's letters is shaped, and measured, with this machine's fonts.

var (
	shapingLock sync.Mutex
	systemFonts = sync.OnceValue(func() *fontscan.FontMap {
		fonts := fontscan.NewFontMap(log.New(io.Discard, "", 0))
		cache, _ := os.UserCacheDir()
		_ = fonts.UseSystemFonts(filepath.Join(cache, "caravan")) // With none, every letter is reported as lacking.
		fonts.SetQuery(fontscan.Query{Families: []string{"Liberation Sans", "Arial", "Noto Sans", fontscan.SansSerif}})
		return fonts
	})
)

// shaped is a line, from the left end of its baseline.
type shaped struct {
	glyphs  []vg.Path
	width   vg.Length
	lacking []rune
}

func shape(line string, size vg.Length) (s shaped) {
	const em = 1000
	shapingLock.Lock()
	defer shapingLock.Unlock()
	runes, fonts := []rune(line), systemFonts()
	if fonts.ResolveFace(' ') == nil {
		return shaped{width: size * vg.Length(len(runes)), lacking: runes}
	}
	var runs []shaping.Output
	var shaper shaping.HarfbuzzShaper
	for _, run := range new(shaping.Segmenter).Split(shaping.Input{Text: runes, RunEnd: len(runes), Direction: di.DirectionLTR, Size: fixed.I(em)}, fonts) {
		runs = append(runs, shaper.Shape(run))
	}
	runs = leftToRight(runes, runs)
	length := func(n fixed.Int26_6) vg.Length { return vg.Length(n) / 64 / em * size }
	for _, run := range runs {
		for _, g := range run.Glyphs {
			if letter := runes[g.TextIndex()]; g.GlyphID == 0 && unicode.IsGraphic(letter) {
				s.lacking = append(s.lacking, letter)
			}
			if outline, _ := run.Face.GlyphDataOutline(g.GlyphID); len(outline.Segments) > 0 {
				s.glyphs = append(s.glyphs, pathOf(outline, vg.Point{X: s.width + length(g.XOffset), Y: length(g.YOffset)}, size/vg.Length(run.Face.Upem())))
			}
			s.width += length(g.Advance)
		}
	}
	return s
}

// leftToRight puts runs in the order in which they are seen.
func leftToRight(runes []rune, runs []shaping.Output) []shaping.Output {
	lines, _ := new(shaping.LineWrapper).WrapParagraphF(shaping.WrapConfig{DisableTrailingWhitespaceTrim: true}, math.MaxInt32, runes, shaping.NewSliceIterator(runs))
	runs = slices.Concat(lines...)
	slices.SortStableFunc(runs, func(a, b shaping.Output) int { return int(a.VisualIndex - b.VisualIndex) })
	return runs
}

func pathOf(outline typeface.GlyphOutline, origin vg.Point, unit vg.Length) (path vg.Path) {
	var last vg.Point
	for _, segment := range outline.Segments {
		var at [3]vg.Point
		for i, arg := range segment.Args {
			at[i] = origin.Add(vg.Point{X: vg.Length(arg.X), Y: vg.Length(arg.Y)}.Scale(unit))
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			path.Move(at[0])
		case opentype.SegmentOpLineTo:
			path.Line(at[0])
		case opentype.SegmentOpQuadTo: // As a cubic, since PDF has no quadratic curve.
			path.CubeTo(last.Add(at[0].Scale(2)).Scale(1./3), at[1].Add(at[0].Scale(2)).Scale(1./3), at[1])
		case opentype.SegmentOpCubeTo:
			path.CubeTo(at[0], at[1], at[2])
		}
		last = path[len(path)-1].Pos
	}
	return path
}

// anyScript is a text.Handler that knows how wide such text is.
type anyScript struct{ text.Handler }

func (h anyScript) Box(line string, f font.Font) (width, height, depth vg.Length) {
	width, height, depth = h.Handler.Box(line, f)
	if _, err := charmap.Windows1252.NewEncoder().String(line); err != nil {
		width = shape(line, f.Size).width
	}
	return width, height, depth
}

// Draw moves the text by as much as the plain handler will misalign its first line.
func (h anyScript) Draw(c vg.Canvas, txt string, style text.Style, at vg.Point) {
	first := h.Lines(txt)[0]
	width, _, _ := h.Box(first, style.Font)
	assumed, _, _ := h.Handler.Box(first, style.Font)
	sin, cos := math.Sincos(style.Rotation)
	h.Handler.Draw(c, txt, style, at.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale((width-assumed)*vg.Length(style.XAlign))))
}
