package chart

import (
	"math"
	"slices"
	"testing"

	"caravan/internal/testenv"
)

func TestEmptyBinsStayOnTheAxis(t *testing.T) {
	c := Chart{Bins: []string{"0", "1", "2", "3"}, Line: math.NaN(), Percent: true, Points: []Point{{Category: "2", Value: 10}, {Category: "0", Value: 90, Row: 1}}}
	if got := c.Categories(c.Points); !slices.Equal(got, c.Bins[:3]) {
		t.Errorf("the axis has %v", got)
	}
	drawn, err := c.Draw(Phone)
	testenv.Must(t, err)
	if high, low := drawn.Spots[0], drawn.Spots[1]; high.Row != 1 || high.X >= low.X || high.Y >= low.Y {
		t.Errorf("the points are at %+v", drawn.Spots)
	}
}

func TestAPDFHasEveryScript(t *testing.T) {
	testenv.Path(t, "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc")
	testenv.Path(t, "/usr/share/fonts/truetype/noto/NotoSansArabic-Regular.ttf")
	c := Chart{Line: math.NaN()}
	for _, name := range []string{"بيروت", "東京", "서울", "Łódź", "दिल्ली"} {
		c.Points = append(c.Points, Point{Panel: name, Category: name, Value: 1})
	}
	document, err := c.PDF()
	if testenv.Must(t, err); document.Pages < 2 || len(document.Lacking) > 0 {
		t.Errorf("it has %d pages, and lacks %q", document.Pages, document.Lacking)
	}
	if joined, apart := shape("بببب", 10), shape("ب", 10); joined.width >= 3*apart.width {
		t.Errorf("four letters take %v, and one %v, so they are not joined", joined.width, apart.width)
	}
}
