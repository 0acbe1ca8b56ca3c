package testservers

import (
	"context"
	"testing"

	"github.com/chromedp/chromedp"
)

// Chromium starts a headless browser that ends with the test. Tabs are opened
// by chromedp.NewContext on the context that it gives.
func Chromium(t testing.TB) context.Context {
	t.Helper()
	chromium := program(t, "chromium")
	// It can reach only the test's own pages. chromedp turns the sandbox off for root, as Chromium demands.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU,
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(release)
	browser, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	must(t, chromedp.Do(browser))
	return browser
}
