package console_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// tab is one person's browser, with cookies of its own. A script's error, or a
// breach of the content security policy, fails the test.
type tab struct {
	*office
	ctx context.Context
}

func (o *office) newTab(chromium context.Context) tab {
	ctx, closeTab := chromedp.NewContext(chromium, chromedp.WithNewBrowserContext())
	messages, watched := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(watched)
		for message, err := range messages {
			if err == nil &&
				(message.Type == chromedp.ConsoleException || strings.Contains(message.Text, "Content Security Policy")) {
				o.t.Errorf("the browser says: %s", message.Text)
			}
		}
	}()
	o.t.Cleanup(func() {
		closeTab()
		<-watched
	})
	return tab{o, ctx}
}

func run[T any](t tab, action chromedp.Action[T]) T {
	t.t.Helper()
	ctx, cancel := context.WithTimeout(t.ctx, time.Minute)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		text, _ := chromedp.Run(t.ctx, chromedp.Evaluate[string]("document.body.innerText"))
		t.t.Fatalf("%v, on this page:\n%s", err, text)
	}
	return value
}

func (t tab) speak(language string) {
	must(chromedp.Call(t.ctx, emulation.SetUserAgentOverride,
		emulation.SetUserAgentOverrideParams{UserAgent: "test", AcceptLanguage: language}))
}

func (t tab) visit(path string) {
	t.t.Helper()
	run(t, chromedp.Navigate(t.url+path))
}

// travel runs a script that leaves the page, and waits for the next.
func (t tab) travel(script string) {
	t.t.Helper()
	run(t, chromedp.WaitEvent(page.LoadEventFired, anyLoad, chromedp.Evaluate[bool]("setTimeout(() => "+script+"), true")))
}

func (t tab) back() {
	t.t.Helper()
	t.travel("history.back()")
}

func (t tab) reload() {
	t.t.Helper()
	t.travel("location.reload()")
}

func (t tab) signIn(user, password string) {
	t.t.Helper()
	t.visit("/")
	t.fill("user", user)
	t.fill("password", password)
	t.follow("main button.primary")
}

// fill types over what a control holds.
func (t tab) fill(name, text string) {
	t.t.Helper()
	control := t.element(fmt.Sprintf("[name=%q]", name))
	run(t, chromedp.Evaluate[bool](control+".focus(), "+control+".select(), true"))
	run(t, chromedp.KeyEvent(text))
}

// element waits until a selector matches something that is not waiting to be replaced, and gives a script for it.
// chromedp's own queries are not used: the ids that they keep may be of nodes that have gone.
func (t tab) element(selector string) string {
	t.t.Helper()
	element := fmt.Sprintf("document.querySelector(%q)", selector)
	t.until(element + `?.closest("[inert]") === null`)
	return element
}

func (t tab) focus(selector string) {
	t.t.Helper()
	run(t, chromedp.Evaluate[bool](t.element(selector)+".focus(), true"))
}

// clicking waits until an element shows, and aims the mouse at its middle.
func (t tab) clicking(selector string) chromedp.Action[chromedp.Void] {
	t.t.Helper()
	element := t.element(selector)
	t.until(element + "?.checkVisibility()")
	middle := run(t, chromedp.Evaluate[[2]float64](`(element => {
		element.scrollIntoViewIfNeeded();
		const box = element.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(`+element+")"))
	return chromedp.MouseClickXY(middle[0], middle[1])
}

func (t tab) click(selector string) {
	t.t.Helper()
	run(t, t.clicking(selector))
}

// follow clicks, and waits for the page that it leads to.
func (t tab) follow(selector string) {
	t.t.Helper()
	run(t, chromedp.WaitEvent(page.LoadEventFired, anyLoad, t.clicking(selector)))
}

func (t tab) press(action string) {
	t.t.Helper()
	t.follow(fmt.Sprintf("button[value=%q]", action))
}

func (t tab) attaching(selector, file string) chromedp.Action[chromedp.Void] {
	t.t.Helper()
	control := run(t, chromedp.Evaluate[*runtime.RemoteObject](t.element(selector)))
	return chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, dom.SetFileInputFiles,
			dom.SetFileInputFilesParams{Files: []string{file}, ObjectID: control.ObjectID})
		return err
	})
}

func (t tab) attach(selector, file string) {
	t.t.Helper()
	run(t, t.attaching(selector, file))
}

// chooseFile is attach for a control that sends its form at once.
func (t tab) chooseFile(selector, file string) {
	t.t.Helper()
	run(t, chromedp.WaitEvent(page.LoadEventFired, anyLoad, t.attaching(selector, file)))
}

func anyLoad(page.EventLoadEventFired) bool { return true }

func (t tab) toFront() { must(chromedp.Call(t.ctx, page.BringToFront, cdp.Empty{})) }

// sees waits for an element that holds a text.
func (t tab) sees(selector, text string) {
	t.t.Helper()
	t.until(seeing(selector, text))
}

func seeing(selector, text string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].some(e => e.textContent.includes(%q))", selector, text)
}

// until waits for a condition, on the next page too if this one is left meanwhile.
func (t tab) until(condition string) {
	t.t.Helper()
	ctx, cancel := context.WithTimeout(t.ctx, time.Minute)
	defer cancel()
	for {
		_, err := chromedp.Run(ctx, chromedp.Evaluate[bool](promiseOf(condition), chromedp.EvalAwaitPromise))
		if err == nil {
			return
		}
		if !pageLeft.MatchString(err.Error()) {
			t.t.Fatalf("%v, on this page:\n%s", err, run(t, chromedp.Evaluate[string]("document.body.innerText")))
		}
	}
}

var pageLeft = regexp.MustCompile("navigated or closed|context was destroyed|Cannot find (default execution )?context")

// promiseOf is a script that is fulfilled once a condition holds on the page.
func promiseOf(condition string) string {
	return fmt.Sprintf(`new Promise(resolve => {
		const check = () => (%s) && (observer.disconnect(), resolve(true));
		const observer = new MutationObserver(check);
		observer.observe(document, {subtree: true, childList: true, attributes: true});
		check();
	})`, condition)
}
