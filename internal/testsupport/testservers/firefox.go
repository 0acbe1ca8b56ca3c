package testservers

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// firefoxProfile takes the port of Marionette and that of a proxy. Firefox looks up no name, and sends all that is not
// for loopback to the proxy, which refuses it.
const firefoxProfile = `
user_pref("marionette.port", %s);
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", %[2]s);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", %[2]s);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.proxy.failover_direct", false);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("browser.newtab.preload", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

// FirefoxSession drives a browser by Marionette, whose commands are WebDriver's.
type FirefoxSession struct {
	connection net.Conn
	reader     *bufio.Reader
	sent       int
}

// Firefox starts a headless browser that ends with the test.
func Firefox(t testing.TB) *FirefoxSession {
	t.Helper()
	firefox, profile, port := program(t, "firefox-esr", "firefox"), serverDir(t), FreePort(t)
	proxy := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(proxy.Close)
	proxyURL, err := url.Parse(proxy.URL)
	must(t, err)
	must(t,
		os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, firefoxProfile, port, proxyURL.Port()), 0o600))

	s := &FirefoxSession{}
	browser := process{
		t: t, quit: syscall.SIGKILL,
		command: func() *exec.Cmd {
			cmd := exec.Command(firefox, "--headless", "--marionette", "--no-remote", "--profile", profile)
			cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_CRASHREPORTER_DISABLE=1")
			return cmd
		},
		ready: func() (err error) {
			s.connection, err = net.Dial("tcp", "127.0.0.1:"+port)
			return err
		},
	}
	t.Cleanup(browser.Kill)
	browser.Start()
	t.Cleanup(func() { _ = s.connection.Close() })
	s.reader = bufio.NewReader(s.connection)
	_, err = s.receive() // Its greeting.
	must(t, err)
	_, err = s.Call("NewSession", nil)
	must(t, err)
	return s
}

// Call runs a command, such as "Navigate", and gives its result.
func (s *FirefoxSession) Call(command string, parameters map[string]string) (json.RawMessage, error) {
	if parameters == nil {
		parameters = map[string]string{}
	}
	encoded, err := json.Marshal(parameters)
	if err != nil {
		return nil, err
	}
	s.sent++
	message := fmt.Sprintf(`[0,%d,"WebDriver:%s",%s]`, s.sent, command, encoded)
	if _, err := fmt.Fprintf(s.connection, "%d:%s", len(message), message); err != nil {
		return nil, err
	}
	received, err := s.receive()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", command, err)
	}
	var answer [4]json.RawMessage // Its kind, the command's number, an error and a result.
	if err := json.Unmarshal(received, &answer); err != nil {
		return nil, err
	}
	if string(answer[2]) != "null" {
		return nil, fmt.Errorf("%s: %.300s", command, answer[2])
	}
	return answer[3], nil
}

// receive reads a message, which follows its length and a colon.
func (s *FirefoxSession) receive() ([]byte, error) {
	if err := s.connection.SetDeadline(time.Now().Add(2 * time.Minute)); err != nil {
		return nil, err
	}
	var length int
	if _, err := fmt.Fscanf(s.reader, "%d:", &length); err != nil {
		return nil, err
	}
	message := make([]byte, length)
	_, err := io.ReadFull(s.reader, message)
	return message, err
}
