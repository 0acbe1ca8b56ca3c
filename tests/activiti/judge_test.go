// Package activiti_test runs the same BPMN, with the same choices, on Activiti or Flowable and here.
package activiti_test

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"testing"

	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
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
	Holds     bool            `json:"holds"`
	Now       int64           `json:"now"`
}

// work is the result of a service task.
type work struct {
	Variables model.Variables `json:"variables"`
	Error     string          `json:"error,omitempty"`
}

type task struct {
	ID, Node, Assignee string
	Users, Groups      []string
}

// standing is where an instance stands in Activiti.
type standing struct {
	ID        string
	Tasks     []task
	Messages  []string
	Due       int64
	Variables model.Variables
	Ended     bool
	Failure   string
}

// judge is another engine, in a process of its own.
type judge struct {
	orders  io.Writer
	answers *bufio.Reader
}

// database is where a judge keeps its tables. URL is empty for one in its own memory.
type database struct{ dialect, jdbc, url, zone string }

var inMemory = database{dialect: "h2", jdbc: "jdbc:h2:mem:judge;DB_CLOSE_DELAY=-1", zone: "UTC"}

func startJudge(t testing.TB, engine string, on database) judge {
	java := testservers.JavaEngine(t, engine, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Duser.timezone="+on.zone,
		"Judge", on.dialect, on.jdbc)
	java.Stderr = os.Stderr
	j := judge{Must(java.StdinPipe()), bufio.NewReader(Must(java.StdoutPipe()))}
	OK(t, java.Start())
	t.Cleanup(func() { _ = java.Wait() }) // The test's end kills it.
	return j
}

func (j judge) obey(t testing.TB, o order) (answer standing) {
	OK(t, json.NewEncoder(j.orders).Encode(o))
	line, err := j.answers.ReadBytes('\n')
	OK(t, err)
	OK(t, json.Unmarshal(line, &answer))
	return answer
}
