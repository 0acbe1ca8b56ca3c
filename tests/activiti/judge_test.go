// Package activiti_test runs the same BPMN, with the same choices, on Activiti and here.
package activiti_test

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// order is one step for both engines. Judge.java has the same records.
type order struct {
	Verb      string          `json:"verb"`
	Source    string          `json:"source,omitempty"`
	Key       string          `json:"key,omitempty"`
	Name      string          `json:"name,omitempty"`
	Assignee  string          `json:"assignee"`
	Variables model.Variables `json:"variables,omitempty"`
	Work      map[string]work `json:"work"`
	Now       int64           `json:"now"`
}

// work is the result of a service task.
type work struct {
	Variables model.Variables `json:"variables"`
	Error     string          `json:"error,omitempty"`
}

type task struct {
	Node, Assignee string
	Users, Groups  []string
}

// standing is where an instance stands in Activiti.
type standing struct {
	Tasks     []task
	Messages  []string
	Due       int64
	Variables model.Variables
	Ended     bool
	Failure   string
}

// judge is Activiti on H2, in a process of its own.
type judge struct {
	orders  io.Writer
	answers *bufio.Reader
}

func libraries(t *testing.T) string {
	folder := filepath.Join(Must(os.UserCacheDir()), "flowledger", "activiti")
	_, err := os.Stat(filepath.Join(folder, "installed"))
	switch {
	case err != nil && os.Getenv("CI") == "true":
		t.Fatalf("Activiti is not installed: %v", err)
	case err != nil:
		t.Skip("Activiti is not installed; run scripts/install-activiti")
	}
	return folder
}

func startJudge(t *testing.T) judge {
	java := exec.CommandContext(t.Context(), "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Duser.timezone=UTC",
		"-cp", filepath.Join(libraries(t), "*"), "judge/Judge.java")
	java.Stderr = os.Stderr
	j := judge{Must(java.StdinPipe()), bufio.NewReader(Must(java.StdoutPipe()))}
	OK(t, java.Start())
	t.Cleanup(func() { _ = java.Wait() }) // The test's end kills it.
	return j
}

func (j judge) obey(t *testing.T, o order) (answer standing) {
	OK(t, json.NewEncoder(j.orders).Encode(o))
	line, err := j.answers.ReadBytes('\n')
	OK(t, err)
	OK(t, json.Unmarshal(line, &answer))
	return answer
}
