package console_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
)

// readAxe gives the script that scripts/install-axe installs.
func readAxe(t *testing.T) string {
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(must(os.UserHomeDir()), ".cache"))
	script, err := os.ReadFile(filepath.Join(cache, "flowledger", "axe", "axe.js"))
	switch {
	case err != nil && os.Getenv("CI") == "true":
		t.Fatalf("axe is not installed: %v", err)
	case err != nil:
		t.Skip("axe is not installed; run scripts/install-axe")
	}
	return string(script)
}

// axeFindings checks a page with everything unfolded, and then each of its dialogs. It takes axe's options. Of a long
// list of folds it opens three, since the rest are alike.
const axeFindings = `(async (options) => {
	const found = [];
	const check = async (part) => {
		const {violations} = await axe.run(part, {...options, resultTypes: ["violations"], preload: false});
		for (const {id, nodes} of violations) {
			const serious = nodes.filter(node => node.impact === "serious" || node.impact === "critical");
			if (serious.length) found.push([id, serious.length + " such", serious[0].html.slice(0, 160),
				serious[0].failureSummary.replace(/\s+/g, " ")].join(" | "));
		}
	};
	for (const fold of document.querySelectorAll("details:not(li:nth-child(n+4) > *)")) fold.open = true;
	await check(document);
	for (const dialog of document.querySelectorAll("dialog, [popover]")) {
		if (dialog.checkVisibility()) continue;
		if (dialog.popover) dialog.showPopover(); else dialog.showModal();
		await check(dialog);
		if (dialog.popover) dialog.hidePopover(); else dialog.close();
	}
	return found;
})(%s)`

// checkWithAxe fails on each serious or critical finding in the page that the tab shows: by every rule on a light desk,
// and on a dark phone by those that colours and sizes bear on.
func (t tab) checkWithAxe(axe, name string) {
	t.t.Helper()
	run(t, chromedp.Evaluate[bool](axe+";true"))
	for _, pass := range []struct {
		look
		options string
	}{
		{look{1280, "en", "light"}, `{}`},
		{look{390, "en", "dark"}, `{runOnly: ["color-contrast", "link-in-text-block", "scrollable-region-focusable", ` +
			`"link-name", "button-name"]}`},
	} {
		pass.apply(t)
		script := fmt.Sprintf(axeFindings, pass.options)
		for _, finding := range run(t, chromedp.Evaluate[[]string](script, chromedp.EvalAwaitPromise)) {
			t.t.Errorf("%s, %v: %s", name, pass.look, finding)
		}
	}
}
