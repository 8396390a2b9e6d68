package main

import (
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/perch/perch/internal/testkit"
)

const (
	markupName  = `</svg></script><img src=x onerror="document.title='run'">`
	formulaName = `=HYPERLINK("x")`
	longID      = "1234567890123456789"

	// These scripts read the page.
	shownRows = `[...document.querySelectorAll("#accounts tbody tr")]
		.map((row) => row.cells[0].textContent.slice(0, 4)).join(" ")`
	shownTip   = `[...document.querySelectorAll(".tip > *")].map((line) => line.textContent).join("; ")`
	shownMarks = `[...document.querySelectorAll('[data-name="accounts"] .marks text')]
		.filter((label) => label.getClientRects().length > 0).map((label) => label.textContent)`
	shownCount = `document.getElementById("count").value`
)

// awkwardRun writes a run with awkward names, a placed account that is not listed, and two analyses.
func awkwardRun(t *testing.T) string {
	t.Helper()
	dir := analysisFolder(t, append([]analysisAccount{
		{markupName, "<b>WWWWWWWWWWWWWWWWWWWWWWWWWWWW", 0}, {"Zoé", "LR", -0.25}, {formulaName, "LRM", 1.5},
		{longID, "LRM", 2.5},
	}, analysisAccounts...), "l,2,-1", "'=r,20,1")
	testkit.WriteFile(t, dir, "accounts.csv",
		testkit.ReadFile(t, dir, "accounts.csv")+"private1,12,-3,-3.2,-2.8,0,,,placed,\n")
	testkit.WriteFile(t, dir, "account-details.json", `{"Zoé": {"name": "Zoé Müller"}}`)
	analysisExit(t, 0, "echo", dir, "--interactions", analysisFile(t, "retweets.csv", analysisRetweets))
	analysisExit(t, 0, "validate", dir, "--score", "x", "--accounts", analysisFile(t, "scores.csv",
		"account,x\nAda,1\nBen,1\nCy,1.01\nZoé,1\nDi,3\nprivate1,0\n"+analysisQuote(markupName)+",1\n"))
	return dir
}

// longRun writes a run of so many accounts, which stand in the order of their names.
func longRun(t *testing.T, size int) string {
	t.Helper()
	dir := analysisFolder(t, analysisAccounts, "l,2,-1")
	var rows strings.Builder
	rows.WriteString(testkit.ReadFile(t, dir, "accounts.csv"))
	for i := range size {
		phi := 3 + float64(i)/float64(size)
		fmt.Fprintf(&rows, "row%05d,%d,%g,%g,%g,0,,,placed,P%d\n", i, i, phi, phi-0.1, phi+0.1, i%3)
	}
	testkit.WriteFile(t, dir, "accounts.csv", rows.String())
	analysisExit(t, 0, "report", dir)
	return dir
}

func TestReportInABrowser(t *testing.T) {
	ctx := startBrowser(t)
	awkward, long := awkwardRun(t), longRun(t, 600)
	if strings.Contains(testkit.ReadFile(t, awkward, "report.html"), "private1") {
		t.Error("the report names an account that may be a private person")
	}
	hover := func(x, y float64) browserStep {
		return chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y)
	}
	desktop := chromedp.EmulateViewport(1200, 900)
	phone := chromedp.EmulateViewport(360, 700, chromedp.EmulateMobile, chromedp.EmulateTouch)
	for _, device := range []struct {
		name    string
		screen  browserStep
		pointAt func(x, y float64) browserStep
	}{
		{"desktop", desktop, hover},
		{"phone", phone, chromedp.TapXY},
	} {
		for _, c := range []struct {
			name, dir string
			check     func(reportTab)
		}{
			{"layout", awkward, checkLayout},
			{"pointing", awkward, func(tab reportTab) { checkPointing(tab, device.pointAt) }},
			{"searching", awkward, checkSearching},
			{"saving", awkward, checkSaving},
			{"sorting", long, checkSorting},
			{"printing", long, checkPrinting},
		} {
			t.Run(device.name+"/"+c.name, func(t *testing.T) { c.check(openReport(ctx, t, c.dir, device.screen)) })
		}
	}
	t.Run("with no script", func(t *testing.T) {
		tab := openReport(ctx, t, awkward, phone)
		tab.runScripts(false)
		defer tab.runScripts(true)
		tab.expect("the cells in sight", `[...document.querySelector("#accounts tbody tr:nth-child(4)").cells]
			.filter((cell) => cell.checkVisibility()).map((cell) => cell.textContent) +
			"; " + document.querySelectorAll("th button").length`, "Zoé,Zoé Müller,LR,-0.250; 0", chromedp.Reload())
	})
	t.Run("20,000 accounts", func(t *testing.T) { checkCrowd(openReport(ctx, t, longRun(t, 20_000), desktop)) })
}

func checkLayout(tab reportTab) {
	tab.expect("the title", `document.title`, "11 accounts and 2 users on the scale of a saved fit")
	tab.expect("the verdict is on the first screen",
		`document.querySelector("#verdict h2").getBoundingClientRect().bottom < innerHeight`, "true")
	tab.expect("the rows", shownRows, "Ada Ben Cy Zoé </sv Di Ed =HYP Flo 1234 Thin")
	tab.expect("names stay text", `document.querySelectorAll("img, b").length +
		document.querySelector("#accounts tbody tr:nth-child(5) td").textContent`, "0"+markupName)
	tab.expect("overlaps", overlappingTexts, "")
	tab.expect("what scrolls sideways", `[document.documentElement, document.querySelector("#accounts .scroll")]
		.filter((box) => box.scrollWidth > box.clientWidth).length`, "0")
	tab.expect("who and where, in sight", `[...document.querySelector("#accounts tbody tr:nth-child(4)").cells]
		.filter((cell) => cell.checkVisibility() && cell.getBoundingClientRect().right <= innerWidth)
		.slice(0, 4).map((cell) => cell.textContent)`, "Zoé,Zoé Müller,LR,-0.250")
	tab.expect("a colour for each party", `new Set([...document.querySelectorAll('#accounts td[data-column="party"]')]
		.map((cell) => getComputedStyle(cell, "::before").color)).size`, "5")
}

func checkPointing(tab reportTab, pointAt func(x, y float64) browserStep) {
	tab.expect("a dot", shownTip, longID+"; LRM; Position (φ): 2.500 (2.440 to 2.560)",
		pointAt(tab.rightmostDot("accounts")))
	tab.expect("a dot of an analysis", shownTip, "Di; R; Position (φ): 0.500 (0.440 to 0.560); x: 3",
		pointAt(tab.rightmostDot("validate-accounts-x")))

	const figure = `[data-name="accounts"] .plot`
	tab.expect("a private account, by keyboard", shownTip, "No party (1); Position (φ): −3 (−3.200 to −2.800)",
		typeIn(figure, kb.Home))
	tab.expect("a name", `document.querySelector(".tip strong").textContent`, "Zoé Müller (Zoé)",
		chromedp.KeyEvent(strings.Repeat(kb.ArrowRight, 4)))
	tab.expect("markup in a name", `document.querySelector(".tip strong").textContent`, markupName,
		chromedp.KeyEvent(kb.ArrowRight))
	tab.expect("after Escape", shownTip, "", chromedp.KeyEvent(kb.Escape))
}

func checkSearching(tab reportTab) {
	const state = shownRows + ` + "; " + ` + shownCount + ` + "; " + ` + shownMarks
	const query, found = "@ZOE mull", "Zoé; 1 of 11 accounts; Zoé Müller"
	tab.expect("a name with no accents", state, found, typeIn("#search", query))
	tab.expect("tabbing to the figure", shownTip, "Zoé Müller (Zoé); LR; Position (φ): −0.250 (−0.310 to −0.190)",
		chromedp.KeyEvent(strings.Repeat(kb.Tab, 3)))
	tab.expect("after going back", `document.getElementById("search").value + "; " + `+state, query+"; "+found,
		chromedp.Navigate("about:blank"), chromedp.NavigateBack())
	tab.expect("no search", shownMarks, "", typeIn("#search", kb.End+strings.Repeat(kb.Backspace, len(query))))
	tab.expect("the party LR, and not LRM", state, found, typeIn("#party", kb.ArrowDown+kb.ArrowDown))
	tab.expect("the party R", shownRows, "Di Ed Flo", chromedp.KeyEvent(kb.ArrowDown+kb.ArrowDown))
	tab.expect("a party and a search", state, "Ed; 1 of 11 accounts; Ed", typeIn("#search", "e"))
}

func checkSaving(tab reportTab) {
	t := tab.t
	name, content := tab.download(typeIn(`[data-name="most-followed"] .save`, kb.Enter))
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	testkit.Must(t, xml.Unmarshal([]byte(content), &svg))
	if name != "most-followed.svg" || !slices.Contains(svg.Texts, markupName[:25]+"… ") {
		t.Errorf("%s has the texts %q", name, svg.Texts)
	}

	name, content = tab.download(click("#accounts .save"))
	content, hasMark := strings.CutPrefix(content, "\ufeff")
	rows, err := csv.NewReader(strings.NewReader(content)).ReadAll()
	testkit.Must(t, err)
	var names []string
	for _, row := range rows {
		names = append(names, row[0])
	}
	want := []string{
		"account", "Ada", "Ben", "Cy", "Zoé", markupName, "Di", "Ed", "'" + formulaName, "Flo", "'" + longID, "Thin",
	}
	if name != "report-accounts.csv" || !hasMark || !slices.Equal(names, want) {
		t.Errorf("%s has the names %q, or no byte order mark", name, names)
	}
	analysisContains(t, content, "Zoé,Zoé Müller,LR,-0.2500,")

	name, content = tab.download(click("#validate-accounts-x .table .save"))
	analysisContains(t, name+content, "validate-accounts-x-within-parties.csv", "\npooled,3,")

	tab.allowClipboard()
	tab.do(click("#copy"), chromedp.WaitVisible(chromedp.CSS("#copied:not(:empty)")))
	analysisContains(t, evaluate[string](tab, `navigator.clipboard.readText()`),
		"We estimated ideological positions", "θᵢ is the position of user i", "Political Analysis 23(1)")
}

func checkSorting(tab reportTab) {
	const (
		box   = `document.querySelector("#accounts .scroll")`
		state = `[` + box + `.scrollTop > 0, ` + box + `.querySelector("td").textContent, ` +
			box + `.querySelector("tbody").rows.length]`
		byPhi = `#accounts th[data-column="phi"] button`
	)
	tab.expect("more rows", state, "true,Ada,607", click("#accounts .more"))
	tab.expect("by φ, after scrolling", state, "false,Ada,500", click(byPhi))
	tab.expect("the other way, by keyboard", state, "false,row00599,500", typeIn(byPhi, kb.Enter))
	tab.expect("no position goes last", box+`.querySelector("tbody tr:last-child td").textContent`, "Thin",
		click("#accounts .more"))
	const parameters = `[...document.querySelectorAll("#chains tbody tr")].map((row) => row.cells[0].textContent[0])`
	tab.expect("another table", parameters, "φ,σ,γ,α", click("#chains th button"), click("#chains th button"))
}

func checkPrinting(tab reportTab) {
	const header = "AccountPartyφ2.5%97.5%FollowersαR-hatESSStatus"
	row := regexp.MustCompile(`(row\d{5})●P\d.*?placed`)
	printed := map[string]bool{}
	for number, page := range tab.print() {
		rows := row.FindAllStringSubmatch(page, -1)
		if len(rows) > 0 && !strings.Contains(page, header) {
			tab.t.Errorf("page %d has rows and no header: %.200s", number+1, page)
		}
		for _, match := range rows {
			printed[match[1]] = true
		}
	}
	if len(printed) != 600 {
		tab.t.Errorf("%d of 600 rows were printed", len(printed))
	}
}

// checkCrowd checks that the browser has little to lay out, and that every account is in reach all the same.
func checkCrowd(tab reportTab) {
	tab.expect("few elements", `document.querySelectorAll("*").length < 10_000`, "true")
	tab.expect("by followers, either side of 1,000", `document.querySelector("#accounts td").textContent`, "row19999",
		click(`#accounts th[data-column="followers"]`), click(`#accounts th[data-column="followers"]`))
	tab.expect("one of them", shownCount+` + "; " + `+shownMarks, "1 of 20,007 accounts; row12345",
		typeIn("#search", "12345"))
}
