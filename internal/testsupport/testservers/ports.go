package testservers

import (
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"testing"
)

// FreePort is one on the loopback address that stays the test's, also while its server is down. It lies below those
// that the system hands out, and its twin in UDP is held, which keeps other test processes off it.
func FreePort(t testing.TB) string {
	const first, count = 20000, 12000
	var err error
	for range 100 {
		port := strconv.Itoa(first + rand.IntN(count))
		err = claim(t, "127.0.0.1:"+port)
		if err == nil {
			return port
		}
	}
	must(t, fmt.Errorf("no port is free: %w", err))
	return ""
}

func claim(t testing.TB, address string) error {
	twin, err := net.ListenPacket("udp", address)
	if err != nil {
		return err
	}
	t.Cleanup(func() { _ = twin.Close() })
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	return listener.Close()
}
