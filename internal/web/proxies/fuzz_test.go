package proxies

import (
	"net/netip"
	"testing"
)

func FuzzWhatACallerWritesCannotHideTheirAddress(f *testing.F) {
	f.Add("10.0.0.9, [::1]:80, unknown")
	trusted := Trusted{netip.MustParsePrefix("10.0.0.0/8")}
	f.Fuzz(func(t *testing.T, written string) {
		got := trusted.caller(netip.MustParseAddrPort("10.0.0.1:80"), []string{written + ", 192.0.2.7", "10.0.0.2"})
		if got.Addr().String() != "192.0.2.7" {
			t.Errorf("the caller is %s", got)
		}
	})
}
