package console_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/model"
)

// drafter is a tab with the designer open. Each of its acts waits for the redrawing.
type drafter struct{ tab }

func (d drafter) settle() {
	d.t.Helper()
	d.until(`document.querySelector(".designer:not([aria-busy], [inert])")`)
	equal(d.t, "whether an edit was lost",
		run(d.tab, chromedp.Evaluate[bool](`!document.querySelector("[data-lost]").hidden`)), false)
}

// push clicks the last of the buttons, folds or handles that begin with a text.
func (d drafter) push(text string) {
	d.t.Helper()
	run(d.tab, chromedp.Evaluate[bool](fmt.Sprintf(`(text => {
		document.querySelector("[data-pushed]")?.removeAttribute("data-pushed");
		const found = [...document.querySelectorAll(".designer :is(button, summary, .handle, label.tick)")].findLast(e =>
			e.checkVisibility() && (e.getAttribute("aria-label") ?? e.textContent).trim().startsWith(text));
		if (!found) throw new Error("nothing says " + text);
		return found.setAttribute("data-pushed", ""), true;
	})(%q)`, text)))
	d.click("[data-pushed]")
	run(d.tab, chromedp.Evaluate[bool]("new Promise(done => setTimeout(done, 0, true))", chromedp.EvalAwaitPromise))
	d.settle()
}

// write types over a control, and leaves it.
func (d drafter) write(name, text string) {
	d.t.Helper()
	d.fill(name, text+kb.Tab)
	d.settle()
}

func (d drafter) choose(name, label string) {
	d.t.Helper()
	run(d.tab, chromedp.Evaluate[bool](fmt.Sprintf(`((list, label) => {
		list.value = [...list.options].find(option => option.text === label).value;
		return list.dispatchEvent(new Event("change", {bubbles: true}));
	})(document.getElementsByName(%q)[0], %q)`, name, label)))
	d.settle()
}

func (d drafter) pickPerson(name, text string) {
	d.t.Helper()
	d.fill(name+".search", text)
	d.sees("[role=option]", text)
	run(d.tab, chromedp.KeyEvent(kb.Enter))
	d.settle()
}

func (d drafter) source() string {
	return run(d.tab, chromedp.Evaluate[string](`document.querySelector("[name=source]").value`))
}

// inspect checks a screen, and with -screenshots photographs it on two desks and a phone.
func (d drafter) inspect(name string) {
	d.t.Helper()
	looks := []look{{1280, "en", "light"}}
	if *screenshots != "" {
		looks = []look{{390, "en", "light"}, {1920, "en", "dark"}, {1280, "en", "light"}}
	}
	for _, look := range looks {
		look.apply(d.tab)
		look.photograph(d.tab, "designer-"+name)
	}
	for _, fault := range run(d.tab, chromedp.Evaluate[[]string](faultsOfLayout)) {
		d.t.Errorf("%s: %s", name, fault)
	}
}

func (o *office) openDesigner(t *testing.T, address string) drafter {
	o.givePassword("omar")
	d := drafter{o.newTab(testservers.Chromium(t))}
	look{1280, "en", "light"}.apply(d.tab)
	d.signIn("omar", password)
	if address != "" {
		d.visit(address)
	}
	return d
}

func TestAPurchaseApprovalIsBuiltByClickingAndRuns(t *testing.T) {
	t.Parallel()
	o, ctx := serve(t, flowledger.Config{}), t.Context()
	for id, user := range staff {
		switch id {
		case "lin":
			user.Manager = "mia"
		case "finn", "rosa":
			user.Groups = []string{"finance"}
		}
		must(o.admin.PutUser(ctx, id, user))
	}
	d := o.openDesigner(t, "")
	d.sees(".cards", "Use of the seal")
	d.follow(`a[href="/new-definition"]`)
	d.write("name", "Purchase")
	d.inspect("blank")

	d.push("Form")
	d.push("Table")
	d.write("label", "Lines")
	d.push("Required")
	for _, column := range [][2]string{{"Text", "Item"}, {"Decimal number", "Price"}, {"Whole number", "Quantity"}} {
		d.push(column[0])
		d.write("label", column[1])
		d.push("Required")
		d.push("Close")
	}
	d.push("Decimal number")
	d.write("label", "Cost")
	d.choose("how", "Price × Quantity")
	d.push("Close")
	d.inspect("table")
	d.push("Close")
	d.push("Decimal number")
	d.write("label", "Amount")
	d.write("unit", "EUR")
	d.choose("how", "The sum of Cost in Lines")
	d.write("var.lines[0].item", "Server")
	d.write("var.lines[0].price", "3000")
	d.write("var.lines[0].quantity", "2")
	d.sees("output", "6,000.00 EUR")
	d.inspect("field")

	d.push("Diagram")
	d.push("Add a step between “Start” and “End”")
	d.inspect("plus")
	d.push("Approval")
	d.write("name", "Manager")
	d.sees(".node", "Starter's manager")
	d.push("Deadline")
	d.write("deadline.after", "2")
	d.choose("deadline.then", "Pass it to others")
	d.push("Add people")
	d.pickPerson("deadline.to.0.named", "Max")
	d.inspect("approval")
	d.push("Add a step between “Manager” and “End”")
	d.push("Condition branches")
	d.sees(".findings", "has no condition yet")
	d.choose("condition.0.field", "Amount")
	d.write("condition.0.amount.value", "5,000")
	d.sees(".line", "Amount over 5,000 EUR")
	d.inspect("condition")
	d.click(".handle.line[aria-pressed=true] + .gap")
	d.sees(".side h2", "Add a step")
	d.push("Parallel branches")
	d.click(`.gap[data-id^="branch2-"]`)
	d.sees(".side h2", "Add a step")
	d.push("Approval")
	d.write("name", "Finance")
	d.choose("candidate.0.kind", "A group")
	d.write("candidate.0.groups", "finance")
	d.choose("mode", "Everyone")
	d.click(`.gap[data-id^="branch2-join"]`)
	d.sees(".side h2", "Add a step")
	d.push("Approval")
	d.write("name", "Director")
	d.choose("candidate.0.kind", "Named people")
	d.pickPerson("candidate.0.named", "Ada")
	d.sees(".findings", "No problems found.")
	d.inspect("built")

	d.push("Try it")
	d.pickPerson("starter", "Lin")
	d.write("var.lines[0].item", "Server")
	d.write("var.lines[0].price", "3000")
	d.write("var.lines[0].quantity", "1")
	d.sees(".node.visited", "Mia Keller")
	equal(t, "whether Ada is asked for 3,000", strings.Contains(d.shown("#route"), "Ada"), false)
	d.write("var.lines[0].quantity", "2")
	d.sees(".node.visited", "Finn Larsen, Rosa Marin")
	d.inspect("trial")
	d.checkWithAxe(readAxe(t), "the trial")
	d.press("publish")
	d.press("publish")

	lin := o.as("lin")
	order := form{
		"var.lines":             "0",
		"var.lines[0].item":     "Server",
		"var.lines[0].price":    "3000",
		"var.lines[0].quantity": "2",
	}
	id := strings.TrimPrefix(lin.post("/start/workflow", order).leadsTo("/requests/"), "/requests/")
	first := o.instance(id).WorkItems[0]
	equal(t, "the hours to the deadline", first.DueAt.Sub(first.CreatedAt).Round(1e9).Hours(), 48)
	for _, user := range []string{"mia", "ada", "finn", "rosa"} {
		equal(t, "the status before "+user, o.instance(id).Status, api.StatusRunning)
		item := must(o.engine.As("", user).Inbox(ctx, api.InboxQuery{})).Items[0]
		o.as(user).post("/items/"+item.ID, form{"action": "approve"}).is(http.StatusSeeOther)
	}
	equal(t, "the status", o.instance(id).Status, api.StatusCompleted)
	order["var.lines[0].quantity"] = "1"
	id = strings.TrimPrefix(lin.post("/start/workflow", order).leadsTo("/requests/"), "/requests/")
	done := must(o.engine.As("", "mia").Finish(ctx, o.instance(id).WorkItems[0].ID, api.Finish{Outcome: model.Approve}))
	equal(t, "the status of a small one", done.Status, api.StatusCompleted)
}

func TestTheDesignerLosesNothingAndWorksByKeys(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.deploy(commented)
	d := o.openDesigner(t, "/definitions/claim/edit")
	keys := func(keys string) {
		t.Helper()
		run(d.tab, chromedp.KeyEvent(keys))
		d.settle()
	}

	d.tabTo(".canvas-area", "")
	keys(kb.ArrowRight + kb.ArrowRight + kb.Enter)
	d.tabTo(".entries button", "Copy")
	keys(kb.Enter)
	d.tabTo("[name=name]", "")
	keys("Tell them" + kb.Enter)
	d.sees(".node.type-copy", "Tell them")
	d.checkWithAxe(readAxe(t), "a step's panel")
	look{1280, "en", "light"}.apply(d.tab)
	edited := d.source()

	d.push("Undo")
	d.push("Undo")
	equal(t, "the source after two undos", d.source(), commented)
	d.push("Redo")
	d.push("Redo")
	equal(t, "the source after two redos", d.source(), edited)

	for _, comeBack := range []func(){d.reload, func() { d.visit("/inbox"); d.back() }} {
		comeBack()
		d.sees(".draft-note", "not saved yet")
		d.sees(".side h2", "Tell them")
		equal(t, "the source on coming back", d.source(), edited)
	}

	d.push("Source")
	d.fill("source", strings.Replace(commented, "Check", "Typed", 1))
	d.push("Diagram")
	d.sees(".node", "Typed")
	d.push("Typed")
	// The button is pressed while the name has not been taken yet.
	d.fill("name", "Last moment")
	d.press("save")
	equal(t, "the saved name", o.definition("claim", api.Latest).Model.Nodes[1].Name, "Last moment")
}
