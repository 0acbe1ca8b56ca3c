package console_test

import (
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

// choose sets a control that a phone fills in by a dialog of its own.
func (t tab) choose(name, value string) {
	t.t.Helper()
	run(t, chromedp.Evaluate[bool](fmt.Sprintf(`(control => (control.value = %q,
		control.dispatchEvent(new Event("change", {bubbles: true}))))(document.querySelector(%q))`,
		value, fmt.Sprintf("[name=%q]", name))))
}

func (t tab) fillLine(key int, what, price, count string) {
	t.t.Helper()
	for column, text := range map[string]string{"what": what, "price": price, "count": count} {
		t.fill(fmt.Sprintf("var.lines[%d].%s", key, column), text)
	}
}

// review holds the page to the rules of all pages, and photographs it.
func (t tab) review(l look, name string) {
	t.t.Helper()
	for _, fault := range run(t, chromedp.Evaluate[[]string](faultsOfLayout)) {
		t.t.Errorf("%s, %v: %s", name, l, fault)
	}
	l.photograph(t, name)
}

func aPhoto(t *testing.T) string {
	photo := image.NewGray(image.Rect(0, 0, 120, 160))
	for i := range photo.Pix {
		photo.Pix[i] = uint8(250 - i/120/8%2*60)
	}
	file := must(os.Create(filepath.Join(t.TempDir(), "发票 1.png")))
	must(0, errors.Join(png.Encode(file, photo), file.Close()))
	return file.Name()
}

func TestAClaimWithLinesAndAReceiptIsReturnedAmendedAndApprovedOnAPhone(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	t.Parallel()
	chromium, looks := testservers.Chromium(t), []look{{390, "en", "light"}}
	if *screenshots != "" {
		looks = append(looks, look{390, "zh", "light"}, look{1280, "en", "light"}, look{1280, "zh", "dark"})
	}
	for _, l := range looks {
		o := newClaimsOffice(t)
		open := func(user string) tab {
			page := o.newTab(chromium)
			l.apply(page)
			if l.width < 760 {
				must(chromedp.Call(page.ctx, emulation.SetTouchEmulationEnabled,
					emulation.SetTouchEmulationEnabledParams{Enabled: true}))
			}
			page.visit("/sign-in")
			run(page, chromedp.Evaluate[string](fmt.Sprintf("document.cookie = 'flowledger_session=%s'", o.token(user))))
			return page
		}
		lin := open("lin")
		fillInAClaim(lin, l, aPhoto(t))
		id := must(o.admin.Instances(t.Context(), api.InstanceQuery{})).Items[0].ID
		returnAmendAndApprove(lin, open("mia"), l, id)

		must(o.admin.Finish(t.Context(), o.instance(id).WorkItems[0].ID, api.Finish{}))
		ended := o.instance(id)
		equal(t, "the status", ended.Status, api.StatusCompleted)
		equal(t, "the total", ended.Variables["total"], any(400.3))
		equal(t, "the number of receipts", len(ended.Variables["receipt"].([]any)), 2)
	}
}

func fillInAClaim(lin tab, l look, photo string) {
	const total, guests, route = `[id="field-var.total"]`, `[data-field="var.guests"]`, "#route"
	lin.visit("/start/claim")
	lin.review(l, "claim-empty")
	lin.click(`[value=meal]`)
	lin.until(`!document.querySelector('` + guests + `').hidden`)
	lin.fillLine(0, "Taxi", "0.1", "３")
	lin.sees(total, "0.30 CNY")
	lin.click("[name=add-row]")
	lin.fillLine(1, "A mistake", "5", "1")
	lin.sees(total, "5.30 CNY")
	lin.click("[name=add-row]")
	lin.fillLine(2, "Hotel", "1,200.50", "1")
	lin.sees(total, "1,205.80 CNY")
	lin.click(`[value="var.lines[1]"]`)
	lin.sees(total, "1,200.80 CNY")
	lin.sees(route, "Mia Keller")
	lin.sees(route, "Second opinion")
	lin.fill("choice.executors.second.search", "lars")
	lin.sees("[role=option]", "Finn Larsen")
	lin.click("[role=option]")
	lin.sees(route, "Finn Larsen")

	lin.attach(`[name="var.receipt.upload"][capture]`, photo)
	lin.sees(".files a", "发票 1.png")
	run(lin, chromedp.Evaluate[bool](`(dataTransfer => (dataTransfer.items.add(new File(["paid"], "hotel.pdf")),
		document.querySelector(".drop").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}))
	))(new DataTransfer())`))
	lin.sees(".files a", "hotel.pdf")

	// The day and the guests are missing.
	lin.press("start")
	lin.until(`document.querySelectorAll(".fault").length === 2`)
	lin.sees(route, "Finn Larsen")
	equal(lin.t, "the width of the photo", run(lin, chromedp.Evaluate[int](
		`(img => (img.loading = "eager", img.decode().then(() => img.naturalWidth)))(document.querySelector(".files img"))`,
		chromedp.EvalAwaitPromise)), 120)
	lin.review(l, "claim-faults")
	lin.reload()
	lin.sees(total, "1,200.80 CNY")
	lin.sees(".files a", "hotel.pdf")
	lin.choose("var.day", "2026-03-01")
	lin.fill("var.guests", "Two people of Acme")
	lin.until(`!document.querySelector(".fault")`)
	lin.press("start")
	lin.sees("#to-come", "Finn Larsen")

	lin.reload()
	lin.sees(".values", "1,200.50 CNY")
	lin.back()
	equal(lin.t, "the number of requests",
		len(must(lin.admin.Instances(lin.t.Context(), api.InstanceQuery{})).Items), 1)
	lin.sees(route, "Mia Keller")
}

func returnAmendAndApprove(lin, mia tab, l look, id string) {
	openItem := func(who tab) { who.visit("/items/" + who.instance(id).WorkItems[0].ID) }
	openItem(mia)
	mia.sees(".values", "1,200.50 CNY")
	mia.click("#comments summary")
	mia.fill("remark", "Which project is this for?")
	mia.click("[value=comment]")
	mia.sees(".comments", "Which project")
	mia.review(l, "claim-item")
	mia.act("return", "The hotel is above our rate.")

	openItem(lin)
	lin.begin("approve")
	lin.sees(".returned", "above our rate")
	lin.fill("var.lines[1].price", "450")
	lin.sees(`[id="field-var.total"]`, "450.30 CNY")
	lin.until(`!document.querySelector("#route").textContent.includes("Second opinion")`)
	lin.sees("#choices", "Finn Larsen")
	lin.review(l, "claim-amend")
	lin.press("approve")

	openItem(mia)
	mia.begin("approve")
	mia.click("#corrections summary")
	mia.fill("var.lines[1].price", "400")
	mia.sees(`[id="field-var.total"]`, "400.30 CNY")
	mia.press("approve")

	lin.visit("/requests/" + id)
	lin.sees(".edits", "450.00 CNY → 400.00 CNY")
	lin.review(l, "claim-request")
	lin.click(".facts a[data-image]")
	lin.sees("dialog[open]", "发票 1.png")
}
