package tests

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"github.com/flowledger/flowledger/internal/engine"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/audit"
	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/internal/stores/log/esdb/esdbtest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

// states is what an engine says of all that it holds, apart from positions.
type states struct {
	Versions  []api.Version
	Instances []api.Instance
	Items     []api.WorkItem
	Users     []api.User
	Packages  []api.Package
	Events    int
	LastHash  string
}

func (n node) states() (s states) {
	ctx, all := n.t.Context(), n.answers()
	for _, listed := range all.Definitions {
		s.Versions = append(s.Versions, must(n.Versions(ctx, listed.DefinitionID, api.Paging{})).Items...)
	}
	for _, listed := range all.Instances {
		s.Instances = append(s.Instances, must(n.Instance(ctx, listed.ID)))
	}
	s.Items, s.Users, s.Packages = all.Items, must(
		n.Users(ctx, api.UserQuery{}),
	).Items, must(
		n.Packages(ctx, api.Paging{}),
	).Items
	s.Events, s.LastHash = len(all.Events), all.Events[len(all.Events)-1].Hash
	return s
}

// sample is what one release stored.
type sample struct {
	dir    string
	states states
	backup []byte
}

func samples(t *testing.T) (all []sample) {
	for _, dir := range must(filepath.Glob("testdata/format-*")) {
		s := sample{
			dir: dir,
			backup: must(
				io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(filepath.Join(dir, "backup.jsonl.gz"))))))),
			),
		}
		ok(t, json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "states.json"))), &s.states))
		all = append(all, s)
	}
	if len(all) == 0 {
		t.Fatal("there is no sample of any format")
	}
	return all
}

// reopen finds the recorded states, and that no effect is repeated.
func (s sample) reopen(t *testing.T, config engine.Config) (node, stoppedClock) {
	clock := clockAt(sampleTime.Add(time.Second))
	config.Clock = clock
	n := open(t, config)
	ok(t, n.Settle(t.Context()))
	equal(t, n.states(), s.states)
	return n, clock
}

// finishAll takes the sample's running instance to its end, through its child, its timer and its message.
func (n node) finishAll(clock stoppedClock) {
	ctx := n.t.Context()
	must(n.Gate().Login(ctx, "", api.Login{User: "ana", Password: "sample password"}, ""))
	clock.advance(24 * time.Hour)
	must(n.SendMessage(ctx, api.Message{Name: "later", BusinessKey: "k"}))
	for _, item := range must(n.WorkItems(ctx, api.WorkItemQuery{Status: api.ItemOpen})).Items {
		must(n.Finish(ctx, item.ID, api.Finish{}))
	}
	equal(n.t, n.settled("running").Status, api.StatusCompleted)
	equal(n.t, must(n.Verify(ctx, nil)).Fault, "")
}

func restore(t *testing.T, backup []byte, config engine.Config) engine.Config {
	log := must(stores.OpenLogToRestore(t.Context(), config.Log, config.Data, quiet))
	ok(t, errors.Join(audit.Restore(t.Context(), bytes.NewReader(backup), log, func(int) {}), log.Close()))
	return config
}

func TestWhatAReleaseStoredOpensWhole(t *testing.T) {
	for _, s := range samples(t) {
		copied := engine.Config{Data: t.TempDir()}
		ok(t, os.CopyFS(copied.Data, os.DirFS(filepath.Join(s.dir, "data"))))
		for _, config := range []engine.Config{copied, restore(t, s.backup, engine.Config{Data: t.TempDir()})} {
			n, clock := s.reopen(t, config)
			n.finishAll(clock)
		}
	}
}

func TestALogMovesThroughEveryStoreWithItsInstancesRunning(t *testing.T) {
	s := samples(t)[0]
	var seal json.RawMessage
	stops := []engine.Config{
		{Data: t.TempDir()}, {Log: testservers.Postgres(t).URL, Views: testservers.Redis(t).URL},
		{Log: esdbtest.Start(t).URL}, {Data: t.TempDir()},
	}
	for i, config := range stops {
		n, clock := s.reopen(t, restore(t, s.backup, config))
		if seal == nil {
			seal = must(n.Seal(t.Context()))
		}
		equal(t, must(n.Verify(t.Context(), seal)), api.Verdict{OK: true, Events: s.states.Events})
		var backup bytes.Buffer
		ok(t, n.Backup(t.Context(), &backup))
		s.backup = backup.Bytes()
		if i == len(stops)-1 {
			n.finishAll(clock)
		}
		ok(t, n.Close())
	}
}
