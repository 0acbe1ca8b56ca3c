package testservers

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/flowledger/flowledger/model"
)

//go:embed scripts/provider.cjs
var providerScript []byte

//go:embed scripts/check_scim.py
var checkSCIMScript string

// identityTools is where scripts/install-identity-tools puts npm's oidc-provider and PyPI's scim2-tester.
func identityTools(t testing.TB) string {
	home, err := os.UserHomeDir()
	must(t, err)
	return filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "flowledger", "identity")
}

// IdentityProvider is an OpenID Connect provider that demands PKCE. Its one client is "flowledger", with the secret
// "secret", and its sign-in page has the button #confirm.
type IdentityProvider struct {
	Issuer string
	process
}

// SignIn is what happens at a provider's next sign-ins.
type SignIn struct {
	// Claims are the person's, and Forged replace some in the ID token, which is then signed anew.
	Claims     model.Variables `json:"claims"`
	Forged     model.Variables `json:"forged,omitempty"`
	WrongKey   bool            `json:"wrongKey"`
	WrongState bool            `json:"wrongState"`
	Denies     bool            `json:"denies"`
	// Rotates replaces the provider's key first.
	Rotates bool `json:"rotates"`
}

// OpenIDProvider starts one that ends with the test.
func OpenIDProvider(t testing.TB, callback string) *IdentityProvider {
	t.Helper()
	tools := identityTools(t)
	node := program(t, filepath.Join(tools, "node-with-oidc-provider"))
	port, script := FreePort(t), filepath.Join(t.TempDir(), "provider.cjs")
	must(t, os.WriteFile(script, providerScript, 0o600))
	p := &IdentityProvider{Issuer: "http://127.0.0.1:" + port}
	p.process = process{
		t: t, quit: syscall.SIGKILL, ready: func() error { return p.expect(SignIn{}) },
		command: func() *exec.Cmd {
			cmd := exec.Command(node, script, port, callback)
			cmd.Env = append(os.Environ(), "NODE_PATH="+filepath.Join(tools, "node_modules"))
			return cmd
		},
	}
	t.Cleanup(p.stop)
	p.Start()
	return p
}

// Expect says who signs in from now on, and what goes wrong.
func (p *IdentityProvider) Expect(next SignIn) { must(p.t, p.expect(next)) }

func (p *IdentityProvider) expect(next SignIn) error {
	body, err := json.Marshal(next)
	if err != nil {
		return err
	}
	response, err := http.Post(p.Issuer+"/test", "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// CheckSCIM runs scim2-tester against a server, and gives a line for each check, which begins with its status.
func CheckSCIM(t testing.TB, url, token string) []string {
	t.Helper()
	python := program(t, filepath.Join(identityTools(t), "bin", "python-with-scim2-tester"))
	cmd := exec.CommandContext(t.Context(), python, "-c", checkSCIMScript, url, token)
	cmd.Stderr = t.Output()
	output, err := cmd.Output()
	must(t, err)
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}
