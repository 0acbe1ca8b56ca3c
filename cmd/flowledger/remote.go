package main

import (
	"cmp"
	"errors"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flowledger/flowledger/client"
)

const (
	defaultData   = "flowledger-data"
	defaultListen = "127.0.0.1:8080"
	// A server leaves these files in its data folder, for the other commands.
	tokenFile   = "admin-token"
	addressFile = "server-url"

	tokenVariable = "FLOWLEDGER_ADMIN_TOKEN"
)

// remote says which server the commands call, and as whom.
type remote struct {
	server, token, tenant, data string
	user                        string
	groups                      []string
}

func (r *remote) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&r.server, "server", "", "the server's `URL` (default the local one)")
	flags.StringVar(&r.token, "token", "", "the `TOKEN` to call with (default the local server's root token)")
	flags.StringVar(&r.tenant, "tenant", "", "the tenant's `NAME` (default the token's own)")
	flags.StringVar(&r.data, "data", defaultData, "the local server's `DIR`, where its address and root token are found")
	alsoVariables(flags, "server", "token", "tenant", "data")
}

func (r *remote) addActingFlags(flags *pflag.FlagSet) {
	requiredText(flags, &r.user, "user", "act for the person with this `ID`")
	flags.StringSliceVar(&r.groups, "groups", nil, "more `GROUPS` of that person, with commas between")
}

func (r *remote) connect() (*client.Client, error) {
	server, err := client.New(r.config())
	switch {
	case err != nil:
		return nil, usageError{err}
	case r.user != "":
		return server.As(r.user, r.groups...), nil
	case len(r.groups) > 0:
		return nil, usagef("--groups needs --user")
	}
	return server, nil
}

// config fills in what was not given from the local server's folder.
func (r *remote) config() client.Config {
	local := localURL("http", cmp.Or(os.Getenv("FLOWLEDGER_LISTEN"), defaultListen))
	// A folder that came from elsewhere must not send a token there.
	if noted, _ := readLine(filepath.Join(r.data, addressFile)); noted != "" && isLocal(noted) {
		local = noted
	}
	config := client.Config{Server: cmp.Or(r.server, local), Token: r.token, Tenant: r.tenant}
	// This machine's root token never goes to another machine unasked.
	if config.Token == "" && (config.Server == local || isLocal(config.Server)) {
		kept, _ := readLine(filepath.Join(r.data, tokenFile))
		config.Token = cmp.Or(os.Getenv(tokenVariable), kept)
	}
	return config
}

// readLine gives nothing for a file that does not exist.
func readLine(path string) (string, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(strings.TrimPrefix(string(content), "\ufeff")), err
}

// localURL is where a server that listens on an address is reached from its own machine.
func localURL(scheme, listen string) string {
	if host, port, err := net.SplitHostPort(listen); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		listen = net.JoinHostPort("127.0.0.1", port)
	}
	return scheme + "://" + listen
}

// isLocal reports whether a URL leads to this machine.
func isLocal(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip := net.ParseIP(parsed.Hostname())
	if parsed.Hostname() == "localhost" || ip.IsLoopback() {
		return true
	}
	own, _ := net.InterfaceAddrs()
	return slices.ContainsFunc(own, func(address net.Addr) bool {
		network, ok := address.(*net.IPNet)
		return ok && network.IP.Equal(ip)
	})
}
