package activiti_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/internal/testsupport/manualtest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func TestTheAfternoonRunsAsTheManualHasIt(t *testing.T) {
	on := onPostgres(t)
	o := &office{oldEngine: oldEngine{startJudge(t, "activiti7", on), "activiti7", on}, t: t, now: time.Now()}
	o.do(order{Verb: "deploy", Source: firstLeave})
	o.ask("L-1")
	o.approve()
	o.ask("L-2")
	path := filepath.Dir(testservers.Flowledger(t)) + string(os.PathListSeparator) + os.Getenv("PATH")
	output := manualtest.Follow(t, "../../docs/moving.md", "## with postgres://reader:secret@db/activiti => $OLD",
		"OLD="+on.url, "PATH="+path)
	t.Log(output)
	if !strings.Contains(output, "mia") {
		t.Error("the comparison names nobody")
	}
}
