// Package places takes location entities from an OpenStreetMap extract.
package places

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/paulmach/osm"

	"caravan/internal/base/progress"
	"caravan/internal/benchmark"
	"caravan/internal/benchmark/table"
	"caravan/internal/language/spelling"
)

// maxPlaces bounds the memory that it takes to notice repeats.
const maxPlaces = 8_000_000

// Options says what to take, and where to put it.
type Options struct {
	Country, Culture string
	Languages        []string
	Local            string // The language of the plain name tag, if it may stand in for name:LANG.
	AllNames         bool   // Keep names of several words too.
	Out              string
}

type collector struct {
	Options
	languages [2]string
	out       *table.Writer
	seen      map[[8]byte]struct{}

	places, unnamed, long, repeated int
}

// Collect adds the places of a file to the table at Out, and says what it kept and left out.
func Collect(ctx context.Context, path string, options Options, summary io.Writer) (err error) {
	c := &collector{Options: options, seen: map[[8]byte]struct{}{}}
	if c.languages, err = benchmark.LanguagePair(c.Languages); err != nil {
		return err
	}
	switch c.Country, c.Culture = spelling.Clean(c.Country), spelling.Clean(c.Culture); {
	case c.Country == "" || c.Culture == "" || c.Out == "":
		return errors.New("--country, --culture and --out are all needed")
	case c.Local != "" && !slices.Contains(c.languages[:], c.Local):
		return fmt.Errorf("--local takes %s or %s, not %q", c.languages[0], c.languages[1], c.Local)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	columns := []string{"type", "culture", "country", c.languages[0], c.languages[1], "source"}
	if c.out, err = table.Create(c.Out, columns...); err != nil {
		return err
	}
	defer c.out.Close()
	for _, row := range c.out.Earlier {
		c.isNew(row.Cells(columns[2:5]...))
		if row.Get("country") == c.Country && !strings.EqualFold(row.Get("culture"), c.Culture) {
			return row.Errorf("%s is %s here, not %s", c.Country, row.Get("culture"), c.Culture)
		}
		if err := c.out.Write(row.Cells(columns...)...); err != nil {
			return err
		}
	}
	earlier := len(c.out.Earlier)
	c.out.Earlier = nil

	bar := progress.Start("reading "+path, progress.Bytes)
	if info, err := file.Stat(); err == nil {
		bar.Total.Store(info.Size())
	}
	err = scan(ctx, path, bufio.NewReader(io.TeeReader(file, bar)), c.add)
	if bar.Stop(); err != nil {
		return fmt.Errorf("reading %s: %w", path, err)
	}
	added := c.places - c.unnamed - c.long - c.repeated
	fmt.Fprintf(summary, "%s: %d of %d places added, to %d earlier rows\n", c.Out, added, c.places, earlier)
	fmt.Fprintf(summary, "- %d lack a name in %s or %s (--local takes the plain name as one of them)\n", c.unnamed, c.languages[0], c.languages[1])
	fmt.Fprintf(summary, "- %d have more than one word in %s (--all-names keeps them)\n", c.long, c.languages[0])
	fmt.Fprintf(summary, "- %d have the country and both names of an earlier row\n", c.repeated)
	return c.out.Commit()
}

func (c *collector) add(tags osm.Tags) error {
	c.places++
	first, second := c.name(tags, c.languages[0]), c.name(tags, c.languages[1])
	switch {
	case first == "" || second == "":
		c.unnamed++
	case !c.AllNames && strings.ContainsFunc(first, unicode.IsSpace):
		c.long++
	case !c.isNew([]string{c.Country, first, second}):
		c.repeated++
	case len(c.seen) > maxPlaces:
		return fmt.Errorf("more than the limit of %d distinct places; use an extract of one country", maxPlaces)
	default:
		return c.out.Write("locations", c.Culture, c.Country, first, second, "OpenStreetMap")
	}
	return nil
}

// name returns the first of a tag's values, which semicolons separate, or "" if it cannot be a spelling.
func (c *collector) name(tags osm.Tags, lang string) string {
	value := tags.Find("name:" + lang)
	if lang == c.Local {
		value = cmp.Or(value, tags.Find("name"))
	}
	value, _, _ = strings.Cut(value, ";")
	value = strings.Join(strings.Fields(spelling.Clean(value)), " ")
	if !utf8.ValidString(value) || utf8.RuneCountInString(value) > spelling.MaxLength {
		return ""
	}
	return value
}

// isNew is true once for a town that is mapped both as a point and as an area.
func (c *collector) isNew(cells []string) bool {
	sum := sha256.Sum256([]byte(strings.Join(cells, "\x00")))
	before := len(c.seen)
	c.seen[[8]byte(sum[:8])] = struct{}{}
	return len(c.seen) > before
}
