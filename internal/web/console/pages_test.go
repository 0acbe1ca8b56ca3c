package console_test

import (
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/cli/demo"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/model"
)

var screenshots = flag.String("screenshots", "",
	"a `folder` for a picture of every page: wide and narrow, in both languages, and dark")

var onlyPages = flag.String("pages", "", "a `pattern` for the names of the pages to tour; by default, all")

// tour is the demo's pages, as its admin sees them.
func tour(t *testing.T) (o *office, password string, pages map[string]string) {
	clock := demo.NewClock()
	mailServer := testservers.SMTP(t, testservers.SMTPOptions{})
	o = serve(t, flowledger.Config{Clock: clock, Mail: mailThrough(mailServer)})
	seeded := must(demo.Seed(t.Context(), o.engine, clock))
	if err := o.engine.Settle(t.Context()); err != nil {
		t.Fatal(err)
	}
	byKey := func(key string) api.Instance {
		return o.instance(must(o.admin.Instances(t.Context(), api.InstanceQuery{BusinessKey: key})).Items[0].ID)
	}
	o.callLate("expense")
	must(o.admin.PatchUser(t.Context(), "omar",
		api.PatchUser{Attributes: model.Variables{"grade": 7}}))
	server, parked := byKey("P-2"), o.park(2)[0]
	pages = map[string]string{
		"inbox": "/inbox", "done": "/inbox?view=done", "copied": "/inbox?view=cc",
		"startable": "/start", "start": "/start/purchase", "requests": "/requests",
		"print": "/requests/" + server.ID + "/print", "request-withdrawn": "/requests/" + byKey("L-3").ID,
		"request-skipped": "/requests/" + byKey("L-9").ID, "start-again": "/start/expense?again=" + byKey("E-3").ID,
		"request": "/requests/" + server.ID, "item": "/items/" + server.WorkItems[0].ID,
		"item-choices": "/items/" + byKey("P-4").WorkItems[0].ID,
		"item-overdue": "/items/" + byKey("P-3").WorkItems[0].ID,
		"item-amend":   "/items/" + byKey("L-4").WorkItems[0].ID, "item-closed": "/items/" + seeded.Leave + ".1",
		"definitions": "/definitions", "definition": "/definitions/expense",
		"diff": "/definitions/expense/diff", "editor": "/definitions/sponsorship/edit",
		"editor-source": "/definitions/sponsorship/edit?tab=source", "editor-form": "/definitions/expense/edit?tab=form",
		"editor-trial": "/definitions/travel/edit?tab=trial", "templates": "/templates", "bpmn": "/definitions/travel/bpmn",
		"request-copied": "/requests/" + byKey("T-1").ID,
		"new-definition": "/new-definition", "publish": "/definitions/expense/publish",
		"what-if": "/definitions/expense/what-if", "retract": "/definitions/expense/retract",
		"delete": "/definitions/expense/delete", "registry": "/registry", "packages": "/packages",
		"package": "/packages/onboarding", "new-package": "/new-package",
		"instances": "/instances", "instance": "/instances/" + server.ID,
		"instance-past":    "/instances/" + seeded.Leave + "?revision=4",
		"instance-faulted": "/instances/" + byKey("O-4").ID, "migrate": "/instances/" + server.ID + "/migrate",
		"audit": "/audit", "audit-all": "/audit?all=yes&to=2999-01-01", "audit-namesakes": "/audit?actor=a",
		"users": "/users", "user": "/users/omar",
		"new-user": "/new-user", "tokens": "/tokens", "health": "/health",
		"me": "/me", "departments": "/departments", "department": "/departments/operations",
		"new-department": "/new-department",
		"staff-list":     "/staff-list", "staff-list-done": "/staff-list?created=2",
		"reports": "/reports", "report": "/reports/expense", "access": "/definitions/expense/access",
		"inbox-filtered":     "/inbox?definition=purchase&q=e",
		"instances-filtered": "/instances?definition=expense&sort=startedAt",
		"nothing-matches":    "/requests?q=zzzz",
		"dismiss":            "/parked/" + parked.ID + "/dismiss", "sign-in": "/sign-in",
	}
	o.tourOfMail(mailServer, pages)
	return o, seeded.Password, pages
}

// faultsOfLayout lists what keeps a page from being used on a phone, by keyboard, or by a screen reader.
const faultsOfLayout = `[
	...(document.documentElement.scrollWidth > innerWidth ? ["it scrolls sideways"] : []),
	...(document.querySelectorAll("h1").length === 1 ? [] : ["it has not exactly one heading"]),
	...[...document.querySelectorAll("input:not([type=hidden], [hidden]), select, textarea")]
	  .filter(e => !e.labels.length && !e.ariaLabel).map(e => "no label: " + e.name),
	...[...document.querySelectorAll("a, button")].filter(e => !e.textContent.trim() && !e.ariaLabel)
	  .map(e => "no name: " + e.outerHTML),
	...[...document.querySelectorAll("[id]")].filter(e => document.getElementById(e.id) !== e)
	  .map(e => "repeated id: " + e.id),
	...[...document.querySelectorAll("main :is(a, button, input, select, textarea, summary, [tabindex])")].filter(e => {
	  e.focus({focusVisible: true, preventScroll: true});
	  const ringed = part => part && getComputedStyle(part).outlineStyle !== "none";
	  return e === document.activeElement && !ringed(e) && !ringed(e.parentElement) && !ringed(e.labels?.[0]);
	}).map(e => "no ring for the focus: " + e.outerHTML.slice(0, 120)),
	...(document.activeElement.blur(), []),
]`

func TestEveryPage(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	t.Parallel()
	o, password, pages := tour(t)
	o.tourOfWebhooks(pages)
	o.tourOfRules(pages)
	o.tourOfConnections(pages)
	o.tourOfErasure(pages)
	o.tourOfMoving(pages)
	pages["imported"] = "/items/" + o.requestImported().WorkItems[0].ID + "?act=approve"
	wanted := regexp.MustCompile(*onlyPages)
	maps.DeleteFunc(pages, func(name, _ string) bool { return !wanted.MatchString(name) })

	t.Run("speaks both languages, and holds nothing inline or from elsewhere", func(t *testing.T) {
		o := o.within(t)
		ada := o.as("ada")
		forbidden := regexp.MustCompile(`<style|<[^>]* (style|on[a-z]+)=|<script>|(src|href)="(https?:)?//|%!|ZgotmplZ`)
		for _, path := range pages {
			for accepted, tag := range map[string]string{"de, en;q=0.8, zh;q=0.5": "en", "zh-CN": "zh-Hans"} {
				page := ada.with("Accept-Language", accepted).reach(path).is(http.StatusOK, `<html lang="`+tag+`">`)
				equal(t, "what is forbidden in "+path, forbidden.FindString(page.html), "")
			}
		}
	})

	t.Run("uses people's words", func(t *testing.T) { o.within(t).checkWords(pages) })

	t.Run("passes axe", func(t *testing.T) {
		axe := readAxe(t)
		ada := o.within(t).newTab(testservers.Chromium(t))
		ada.signIn("ada", password)
		for name, path := range pages {
			ada.visit(path)
			ada.checkWithAxe(axe, name)
		}
	})

	t.Run("fits a phone, and has its controls labelled", func(t *testing.T) {
		o := o.within(t)
		ada := o.newTab(testservers.Chromium(t))
		ada.signIn("ada", password)
		looks := []look{{390, "en", "light"}}
		if *screenshots != "" {
			looks = append(looks, look{390, "zh", "light"}, look{1280, "en", "light"}, look{1280, "zh", "dark"})
		}
		for _, look := range looks {
			look.apply(ada)
			for name, path := range pages {
				ada.visit(path)
				for _, fault := range run(ada, chromedp.Evaluate[[]string](faultsOfLayout)) {
					t.Errorf("%s, %v: %s", name, look, fault)
				}
				look.photograph(ada, name)
			}
		}
	})
}

// reach is get, and follows redirects.
func (v visitor) reach(path string) answer {
	page := v.get(path)
	if to := page.header.Get("Location"); to != "" {
		to, _, _ = strings.Cut(to, "#")
		return v.reach(to)
	}
	return page
}

type look struct {
	width            int64
	language, scheme string
}

func (l look) apply(t tab) {
	t.speak(l.language)
	run(t, chromedp.EmulateViewport(l.width, 800))
	must(chromedp.Call(t.ctx, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: l.scheme}},
		}))
}

func (l look) photograph(t tab, name string) {
	if *screenshots == "" {
		return
	}
	file := filepath.Join(*screenshots, fmt.Sprintf("%s.%d.%s.%s.png", name, l.width, l.language, l.scheme))
	// What sticks to the top of the window would else lie across the picture.
	run(t, chromedp.Evaluate[bool]("(scrollTo(0, 0), true)"))
	if err := os.WriteFile(file, run(t, chromedp.FullScreenshot(100)), 0o644); err != nil {
		t.t.Fatal(err)
	}
}

func TestAPagesAssetsAreSmallAndKept(t *testing.T) {
	t.Parallel()
	stranger, size := serve(t, flowledger.Config{}).stranger(), 0
	assets := regexp.MustCompile(`href="(/assets/[^"]+)"|<script [^>]*src="([^"]+)"`).
		FindAllStringSubmatch(stranger.get("/sign-in").html, -1)
	for _, found := range assets {
		asset := stranger.get(found[1] + found[2]).is(http.StatusOK)
		equal(t, "the caching of "+asset.of, asset.header.Get("Cache-Control"), "public, max-age=31536000, immutable")
		size += len(asset.html)
	}
	if len(assets) != 6 || size > 150<<10 {
		t.Errorf("%d assets take %d bytes", len(assets), size)
	}
	equal(t, "the caching of another release's asset",
		stranger.get("/assets/console.css?v=0").header.Get("Cache-Control"), "no-store")
}
