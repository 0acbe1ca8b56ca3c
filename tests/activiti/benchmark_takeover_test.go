//go:build linux

package activiti_test

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/model"
)

// BenchmarkTakeover runs the command against a server with its embedded stores. Activiti 7 writes 100 requests, half
// of them a step further, and SQL copies their rows under new ids.
func BenchmarkTakeover(b *testing.B) {
	binary := testservers.Flowledger(b)
	on := onPostgres(b)
	old, now := startJudge(b, "activiti7", on), time.Now().Add(-time.Hour).UnixMilli()
	old.obey(b, order{Verb: "deploy", Source: secondLeave, Now: now})
	const written = 100
	for i := range written {
		variables := model.Variables{"who": "lin", "days": i, "reason": "A wedding", "signers": []any{"ana", "bo"}}
		old.obey(b, order{Verb: "start", Key: "leave", Name: fmt.Sprint("L-", i), Variables: variables, Now: now})
		if i%2 == 0 {
			old.obey(b, order{Verb: "complete", Name: "boss", Assignee: "mia", Now: now})
		}
	}
	count := written
	for _, wanted := range []int{10_000, 100_000} {
		output, err := exec.Command("psql", on.url, "-v", "ON_ERROR_STOP=1", "-c",
			copies(count/written, wanted/written-1)).CombinedOutput()
		if err != nil {
			b.Fatalf("%v: %s", err, output)
		}
		count = wanted
		b.Run(fmt.Sprint(wanted), func(b *testing.B) {
			for b.Loop() {
				takeOverAll(b, binary, on, wanted)
			}
		})
	}
}

// copies gives statements that copy the requests which Activiti wrote, once for each number in a range.
func copies(first, last int) string {
	statements := []string{"SET session_replication_role = replica"}
	for table, ids := range map[string]string{
		"act_ru_execution":    "id_ proc_inst_id_ parent_id_ root_proc_inst_id_",
		"act_ru_task":         "id_ proc_inst_id_ execution_id_",
		"act_ru_variable":     "id_ proc_inst_id_ execution_id_",
		"act_ru_identitylink": "id_ proc_inst_id_ task_id_",
		"act_hi_procinst":     "id_ proc_inst_id_",
	} {
		var changes []string
		for column := range strings.FieldsSeq(ids) {
			changes = append(changes, fmt.Sprintf("'%s', t.%[1]s || '-' || n", column))
		}
		const insert = "INSERT INTO %s SELECT copied.* FROM %[1]s t, generate_series(%[3]d, %[4]d) n, " +
			"jsonb_populate_record(t, jsonb_build_object(%[2]s)) copied WHERE t.id_ NOT LIKE '%%-%%'"
		statements = append(statements, fmt.Sprintf(insert, table, strings.Join(changes, ", "), first, last))
	}
	return strings.Join(statements, ";")
}

func takeOverAll(b *testing.B, binary string, on database, count int) {
	const token = "the root token of this benchmark"
	n := Open(b, engine.Config{Data: b.TempDir(), AdminToken: token})
	server := httptest.NewServer(n.Handler())
	defer server.Close()
	command := exec.Command(
		binary,
		"takeover",
		"--from",
		on.url,
		"--zone",
		on.zone,
		"--server",
		server.URL,
		"--token",
		token,
	)
	var output strings.Builder
	command.Stdout = &output
	OK(b, command.Start())
	// The usage that Wait reports would include this process's, from before the command was executed.
	peak, status := 0, fmt.Sprintf("/proc/%d/status", command.Process.Pid)
	for isAlive := true; isAlive; time.Sleep(100 * time.Millisecond) {
		text, _ := os.ReadFile(status)
		_, figure, _ := strings.Cut(string(text), "VmHWM:")
		_, err := fmt.Sscan(figure, &peak)
		isAlive = err == nil
	}
	if err := command.Wait(); err != nil || !strings.Contains(output.String(), fmt.Sprintf("Moved %d requests", count)) {
		b.Fatalf("%v: %s", err, &output)
	}
	b.ReportMetric(float64(peak)/1024, "peak-MiB")
}
