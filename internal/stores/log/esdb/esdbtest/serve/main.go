// Serve runs the EventStoreDB stand-in, for trying servers against it by hand.
// It prints its URL, and forgets everything when it ends.
//
//	go run ./internal/stores/log/esdb/esdbtest/serve 127.0.0.1:2113
package main

import (
	"fmt"
	"log"
	"net/netip"
	"os"

	"github.com/flowledger/flowledger/internal/stores/log/esdb/esdbtest"
)

func main() {
	address, err := netip.ParseAddrPort(os.Args[len(os.Args)-1])
	if err != nil || !address.Addr().IsLoopback() {
		log.Fatal("give a loopback address, such as 127.0.0.1:2113")
	}
	server, err := esdbtest.Listen(address.String(), esdbtest.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(server.URL)
	select {}
}
