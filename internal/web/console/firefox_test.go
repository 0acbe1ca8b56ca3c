package console_test

import (
	"encoding/json"
	"fmt"

	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

// fox is a tab in Firefox. A prompt that a page or the browser puts up fails the test, as does the browser's error
// page.
type fox struct {
	*office
	session *testservers.FirefoxSession
}

func (f fox) call(command string, parameters map[string]string) json.RawMessage {
	f.t.Helper()
	result, err := f.session.Call(command, parameters)
	if err != nil {
		text, _ := f.session.Call("ExecuteScript", map[string]string{"script": "return document.body.innerText"})
		f.t.Fatalf("%v, with %v, on this page:\n%s", err, parameters, text)
	}
	return result
}

// on runs a command on an element.
func (f fox) on(selector, command, text string) {
	f.t.Helper()
	var found struct{ Value map[string]string }
	must(0, json.Unmarshal(f.call("FindElement", map[string]string{"using": "css selector", "value": selector}), &found))
	for _, id := range found.Value {
		f.call(command, map[string]string{"id": id, "text": text})
	}
}

func (f fox) visit(path string) { f.call("Navigate", map[string]string{"url": f.url + path}) }

func (f fox) back() {
	f.t.Helper()
	f.call("Back", nil)
}

func (f fox) reload() {
	f.t.Helper()
	f.call("Refresh", nil)
}

func (f fox) click(selector string) {
	f.t.Helper()
	f.on(selector, "ElementClick", "")
}

// follow marks the page that is left, since a click does not wait for the navigation that a form begins later.
func (f fox) follow(selector string) {
	f.t.Helper()
	f.until(`document.body.dataset.left = "yes"`)
	f.click(selector)
	const next = `return !document.body?.dataset.left && document.readyState === "complete" ||
		new Promise(resolve => addEventListener("load", () => resolve(true)))`
	for range 10 {
		// The script is broken off if it ran in the page that is being left.
		result, err := f.session.Call("ExecuteScript", map[string]string{"script": next})
		if err == nil && string(result) == `{"value":true}` {
			return
		}
	}
	f.t.Fatalf("%s leads nowhere", selector)
}

func (f fox) fill(name, text string) {
	f.t.Helper()
	selector := fmt.Sprintf("[name=%q]", name)
	f.on(selector, "ElementClear", "")
	f.on(selector, "ElementSendKeys", text)
}

func (f fox) attach(selector, file string) {
	f.t.Helper()
	f.on(selector, "ElementSendKeys", file)
}

func (f fox) until(condition string) {
	f.t.Helper()
	f.call("ExecuteScript", map[string]string{"script": "return " + promiseOf(condition)})
}
