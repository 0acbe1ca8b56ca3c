package tests_test

import (
	"bytes"
	"encoding/json"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

// keyedCommand is a request that a release took with an idempotency key, and its status when it was repeated there.
type keyedCommand struct {
	Key, Method, Path, User string
	Body                    json.RawMessage
	Status                  int
}

const keyedToken = "the root token of the upgraded server"

func repeat(n Node, command keyedCommand) *httptest.ResponseRecorder {
	request := httptest.NewRequest(command.Method, command.Path, bytes.NewReader(command.Body))
	request.Header.Set("Authorization", "Bearer "+keyedToken)
	request.Header.Set("Idempotency-Key", command.Key)
	if command.User != "" {
		request.Header.Set("Flowledger-User", command.User)
	}
	answer := httptest.NewRecorder()
	n.Handler().ServeHTTP(answer, request)
	return answer
}

// The first release's server wrote these logs, with a command of every kind that takes a key.
func TestARepeatAfterAnUpgradeSucceedsAndWritesNothing(t *testing.T) {
	for _, dir := range []string{"testdata/format-1/keyed/embedded", "testdata/format-1/keyed/postgres"} {
		var commands []keyedCommand
		var instances []api.Instance
		var sealed struct{ Events int }
		readJSON(t, filepath.Join(dir, "commands.json"), &commands)
		readJSON(t, filepath.Join(dir, "instances.json"), &instances)
		readJSON(t, filepath.Join(dir, "seal.json"), &sealed)
		inEachForm(t, dir, func(t *testing.T, config engine.Config) {
			config.AdminToken, config.Clock = keyedToken, clockAt(*instances[0].StartedAt)
			n := Open(t, config)
			for _, want := range instances {
				Equal(t, instanceAsAtFirst(n.Settled(want.ID)), want)
			}
			for _, command := range commands {
				if answer := repeat(n, command); answer.Code != command.Status {
					t.Errorf("%s: status %d, want %d: %s", command.Key, answer.Code, command.Status, answer.Body)
				}
				OK(t, n.Settle(t.Context()))
			}
			for _, e := range n.Feed(api.EventQuery{})[sealed.Events:] {
				// That release kept no record of whom a message was for, so the first repeat makes one.
				if e.Type != "MessageAddressed" && e.Type != "ContentStored" {
					t.Errorf("a repeat wrote %s to %s", e.Type, e.Stream)
				}
			}

			item := n.Settled("paid").WorkItems[0]
			Equal(t, Must(n.Finish(t.Context(), item.ID, api.Finish{})).Status, api.StatusCompleted)
			verifyAgainst(n, dir)
		})
	}
}
