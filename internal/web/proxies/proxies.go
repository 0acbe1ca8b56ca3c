// Package proxies finds a caller's address behind reverse proxies.
package proxies

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Trusted holds the networks of the proxies whose word counts.
type Trusted []netip.Prefix

// Parse reads addresses and networks with commas between them.
func Parse(list string) (Trusted, error) {
	var trusted Trusted
	for text := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		network, err := netip.ParsePrefix(text)
		if address, notOne := netip.ParseAddr(text); notOne == nil {
			network = netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen())
		} else if err != nil {
			return nil, fmt.Errorf("%.60q is neither an address, such as 10.0.0.7, nor a network, such as 10.0.0.0/8", text)
		}
		trusted = append(trusted, network)
	}
	return trusted, nil
}

// Reveal gives requests their caller's address as RemoteAddr.
func (t Trusted) Reveal(next http.Handler) http.Handler {
	if len(t) == 0 {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if peer, known := parseHop(r.RemoteAddr); known && t.holds(peer) {
			r = r.WithContext(r.Context())
			r.RemoteAddr = t.caller(peer, r.Header.Values("X-Forwarded-For")).String()
		}
		next.ServeHTTP(w, r)
	})
}

// caller goes back from the peer for as long as a trusted proxy says who came before it. Each proxy adds its own peer
// at the end, so whatever a caller wrote there lies further back than the caller's own address.
func (t Trusted) caller(peer netip.AddrPort, forwardedFor []string) netip.AddrPort {
	for _, text := range slices.Backward(strings.Split(strings.Join(forwardedFor, ","), ",")) {
		before, known := parseHop(strings.TrimSpace(text))
		if !known || !t.holds(peer) {
			break
		}
		peer = before
	}
	return peer
}

func (t Trusted) holds(hop netip.AddrPort) bool {
	address := hop.Addr().Unmap().WithZone("")
	return slices.ContainsFunc(t, func(network netip.Prefix) bool { return network.Contains(address) })
}

// parseHop reads an address with or without a port, as proxies write both.
func parseHop(text string) (netip.AddrPort, bool) {
	if hop, err := netip.ParseAddrPort(text); err == nil {
		return hop, true
	}
	address, err := netip.ParseAddr(strings.Trim(text, "[]"))
	return netip.AddrPortFrom(address, 0), err == nil
}
