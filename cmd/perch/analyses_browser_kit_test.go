package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/ledongthuc/pdf"

	"github.com/perch/perch/internal/testkit"
)

type browserStep = chromedp.Action[chromedp.Void]

// startBrowser starts Chromium, or skips the test.
func startBrowser(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("this test needs chromium on PATH")
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), 3*time.Minute)
	ctx, release := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		// Going back then loads the page again, as it does once a browser has dropped it.
		chromedp.Flag("disable-back-forward-cache", true))...)
	ctx, quit := chromedp.NewContext(ctx)
	t.Cleanup(func() { quit(); release(); stop() })
	return ctx
}

// reportTab is a report that is open in a browser.
type reportTab struct {
	t   *testing.T
	ctx context.Context
}

// openReport loads a run's report afresh, on a screen that the step sets up.
func openReport(ctx context.Context, t *testing.T, dir string, screen browserStep) reportTab {
	t.Helper()
	tab := reportTab{t, ctx}
	tab.do(chromedp.Navigate("about:blank"), screen, chromedp.Navigate("file://"+filepath.Join(dir, "report.html")))
	return tab
}

func (tab reportTab) do(steps ...browserStep) {
	tab.t.Helper()
	testkit.Must(tab.t, chromedp.Do(tab.ctx, steps...))
}

func evaluate[T any](tab reportTab, script string) T {
	tab.t.Helper()
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	testkit.Must(tab.t, err)
	return value
}

// expect takes the steps, and then checks a script's value.
func (tab reportTab) expect(what, script, want string, steps ...browserStep) {
	tab.t.Helper()
	tab.do(steps...)
	if got := evaluate[string](tab, "String("+script+")"); got != want {
		tab.t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func click(selector string) browserStep { return chromedp.Click(chromedp.CSS(selector)) }

// typeIn sends keys to an element.
func typeIn(selector, keys string) browserStep {
	return chromedp.Steps(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

// rightmostDot scrolls to that dot of a figure, and returns its centre.
func (tab reportTab) rightmostDot(figure string) (x, y float64) {
	tab.t.Helper()
	centre := evaluate[[2]float64](tab, fmt.Sprintf(`{
		const [dot] = [...document.querySelectorAll('[data-name="%s"] path[style*="fill-opacity"]')]
			.sort((a, b) => b.getBoundingClientRect().x - a.getBoundingClientRect().x);
		dot.scrollIntoView({block: "center"});
		const box = dot.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2];
	}`, figure))
	return centre[0], centre[1]
}

// download takes a step, and returns the name and content of the file that it saves.
func (tab reportTab) download(step browserStep) (name, content string) {
	tab.t.Helper()
	dir := tab.t.TempDir()
	_, err := chromedp.Call(tab.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir, EventsEnabled: new(true),
	})
	testkit.Must(tab.t, err)
	isDone := func(e browser.EventDownloadProgress) bool { return e.State == browser.DownloadProgressStateCompleted }
	done, err := chromedp.Run(tab.ctx, chromedp.WaitEvent(browser.DownloadProgress, isDone, step))
	testkit.Must(tab.t, err)
	return filepath.Base(done.FilePath), testkit.ReadFile(tab.t, done.FilePath)
}

// runScripts says whether the pages that load from now on may run their scripts.
func (tab reportTab) runScripts(allowed bool) {
	tab.t.Helper()
	_, err := chromedp.Call(tab.ctx, emulation.SetScriptExecutionDisabled,
		emulation.SetScriptExecutionDisabledParams{Value: !allowed})
	testkit.Must(tab.t, err)
}

func (tab reportTab) allowClipboard() {
	tab.t.Helper()
	_, err := chromedp.CallBrowser(tab.ctx, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: browser.PermissionSettingGranted,
	})
	testkit.Must(tab.t, err)
}

// print returns the text of each printed page, with no spaces.
func (tab reportTab) print() (pages []string) {
	tab.t.Helper()
	printed, err := chromedp.Run(tab.ctx, chromedp.PrintToPDF())
	testkit.Must(tab.t, err)
	document, err := pdf.NewReader(bytes.NewReader(printed), int64(len(printed)))
	testkit.Must(tab.t, err)
	for page := range document.NumPage() {
		text, err := document.Page(page + 1).GetPlainText(nil)
		testkit.Must(tab.t, err)
		pages = append(pages, strings.Join(strings.Fields(text), ""))
	}
	return pages
}

// overlappingTexts lists the pairs of texts that overlap in a figure on show, and
// the texts that leave it.
const overlappingTexts = `[...document.querySelectorAll("svg")].flatMap((svg) => {
	const frame = svg.getBoundingClientRect(), slack = frame.width / svg.viewBox.baseVal.width;
	const texts = [...svg.querySelectorAll("text")]
		.map((t) => [t.textContent, t.getBoundingClientRect()]).filter(([, r]) => r.width > 0);
	return texts.flatMap(([text, a], i) => [
		...texts.slice(i + 1).filter(([, b]) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > slack &&
			Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > slack).map(([other]) => text + " on " + other),
		...(a.left < frame.left - slack || a.right > frame.right + slack ||
			a.top < frame.top - slack || a.bottom > frame.bottom + slack ? [text + " outside"] : []),
	]);
}).join("; ")`
