package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"caravan/internal/testenv"
)

const axeVersion = "4.14.1"

// axe returns the script of axe-core, the accessibility checker.
func axe(t *testing.T) string {
	dir := t.TempDir()
	pack := exec.Command(testenv.Program(t, "npm"), "pack", "--loglevel=error", "--prefer-offline", "--ignore-scripts", "axe-core@"+axeVersion)
	pack.Dir = dir
	testenv.Must(t, pack.Run())
	script, err := exec.Command("tar", "-xzOf", filepath.Join(dir, "axe-core-"+axeVersion+".tgz"), "package/axe.min.js").Output()
	testenv.Must(t, err)
	return string(script)
}

// isAccessible fails the test if axe-core finds anything serious on the page, with all its folds open.
func (b browser) isAccessible(axe string) {
	b.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](axe+"\n;true"))
	testenv.Must(b, err)
	b.eval(`(all("details").forEach(d => d.open = true), axe.run({preload: false}).then(r => window.found = r.violations))`)
	b.await("window.found")
	b.expect(`found.filter(v => ["serious", "critical"].includes(v.impact)).map(v => location.pathname + ": " + v.id + " in " + v.nodes[0].html.slice(0, 150))`, "")
}

// followByKeys presses Tab until it is on a link, and then Enter.
func (b browser) followByKeys(within, text string) {
	b.Helper()
	isOnIt := `document.activeElement.matches("` + within + ` a") && document.activeElement.textContent.includes("` + text + `")`
	for presses := 0; b.eval(isOnIt) != "true"; presses++ {
		if testenv.Must(b, chromedp.Do(b.ctx, chromedp.KeyEvent(kb.Tab))); presses == 100 {
			b.Fatalf("Tab does not reach %q in %s", text, within)
		}
	}
	b.eval("window.left = true")
	testenv.Must(b, chromedp.Do(b.ctx, chromedp.KeyEvent(kb.Enter)))
	b.await("!window.left")
}

func TestTheSiteByKeyboardAndToAScreenReader(t *testing.T) {
	s := loaded(t)
	checker := axe(t)
	s.run(newScripted(t, "one", echo).probe()...)
	s.run(countEnglish(s.write("c.txt", "We sailed to Beirut today.\n"))...)
	s.run("find", "--corpus", "c", "Beirut")
	s.run("report")
	s.browse("report.html").isAccessible(checker)

	u := s.startUI()
	b := s.visit(u.link, u.base)
	b.await(`all("#finding-1").length`)
	b.followByKeys("#finding-1 .figure", "English, locations")
	b.followByKeys("#entities", "Beirut")
	b.expect(`all("#passages mark").map(m => m.textContent)`, "Beirut")
	entity := b.eval("location.pathname + location.search")
	b.followByKeys("#scores", "qa.exact")
	b.expect(`all("#answers .right").length`, "2")

	for path := range strings.FieldsSeq("/ /analyses /analyses/gap /entities /answers /progress /sql?q=SELECT+1 " + entity) {
		b.follow("location = '"+path+"'", "main")
		b.isAccessible(checker)
	}
}
