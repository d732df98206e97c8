package e2e

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"caravan/internal/testenv"
)

// browser is a page in headless Chromium. Any message on its console, and any request outside its address, fails the test.
type browser struct {
	*site
	ctx context.Context
}

func (s *site) browse(name string) browser {
	address := (&url.URL{Scheme: "file", Path: filepath.Join(s.dir, name)}).String()
	return s.visit(address, address)
}

func (s *site) visit(address, within string) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Program(s, "chromium")), chromedp.WSURLReadTimeout(giveUp),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stop := context.WithTimeout(context.Background(), 3*giveUp)
	s.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	s.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	s.Cleanup(stop)
	var complaints, requests lockedBuffer
	testenv.Must(s, chromedp.Listen(ctx, func(event any) {
		switch e := event.(type) {
		case *log.EventEntryAdded:
			fmt.Fprintln(&complaints, e.Entry.Text)
		case *runtime.EventConsoleAPICalled, *runtime.EventExceptionThrown:
			fmt.Fprintf(&complaints, "%+v\n", e)
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, "data:") && !strings.HasPrefix(e.Request.URL, within) {
				fmt.Fprint(&requests, e.Request.URL)
			}
		}
	}))
	testenv.Must(s, chromedp.Do(ctx, chromedp.Navigate(address)))
	s.Cleanup(func() {
		if complaints.String() != "" || requests.String() != "" {
			s.Errorf("the console says %q, and the page asked for %q", &complaints, &requests)
		}
	})
	return browser{s, ctx}
}

func (b browser) eval(expression string) string {
	b.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("{ const all = q => [...document.querySelectorAll(q)]; String("+expression+") }"))
	testenv.Must(b, err)
	return text
}

func (b browser) expect(expression, want string) {
	b.Helper()
	if got := b.eval(expression); got != want {
		b.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// await waits for the page, as it may still be loading.
func (b browser) await(condition string) {
	b.Helper()
	b.until(condition, func() bool {
		held, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("{ const all = q => [...document.querySelectorAll(q)]; document.readyState == 'complete' && Boolean("+condition+") }"))
		return held
	})
}

// follow does what leads to another page, and waits for one that has an element.
func (b browser) follow(action, selector string) {
	b.Helper()
	b.eval("(window.left = true, " + action + ")")
	b.await("!window.left")
	if b.eval("all(`"+selector+"`).length") == "0" {
		b.Fatalf("%s led to a page with no %s: %.1000s", action, selector, b.eval("location.href + document.body.innerText"))
	}
}

// click is for the first link whose text matches.
func click(within, pattern string) string {
	return fmt.Sprintf(`all(%q).find(a => a.textContent.match(%q)).dispatchEvent(new MouseEvent("click", {bubbles: true}))`, within+" a", pattern)
}
