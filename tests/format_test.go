package tests_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/formats/audit"
	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/internal/stores/log/esdb/esdbtest"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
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

func statesOf(n Node) (s states) {
	ctx, all := n.T.Context(), answersOf(n)
	for _, listed := range all.Definitions {
		s.Versions = append(s.Versions, Must(n.Versions(ctx, listed.DefinitionID, api.Paging{})).Items...)
	}
	for _, listed := range all.Instances {
		s.Instances = append(s.Instances, Must(n.Instance(ctx, listed.ID)))
	}
	s.Items = all.Items
	s.Users = Must(n.Users(ctx, api.UserQuery{})).Items
	s.Packages = Must(n.Packages(ctx, api.Paging{})).Items
	for i := range s.Packages {
		s.Packages[i].ETag = "" // It follows from the rest, and the first release gave none.
	}
	for i := range s.Users {
		s.Users[i].ETag = "" // The first release had none.
	}
	s.Events, s.LastHash = len(all.Events), all.Events[len(all.Events)-1].Hash
	return s
}

// instanceAsAtFirst leaves out the fields that the first release's answers did not have.
func instanceAsAtFirst(i api.Instance) api.Instance {
	i.DefinitionName, i.StarterName, i.Summary, i.WaitingFor, i.Fields, i.Withdrawable = "", "", nil, nil, nil, false
	i.Remindable, i.Cause = false, nil
	i.WorkItems = Pluck(i.WorkItems, itemAsAtFirst)
	return i
}

func itemAsAtFirst(item api.WorkItem) api.WorkItem {
	item.DefinitionName, item.StarterName, item.Summary = "", "", nil
	item.InstanceStatus, item.InstanceCause, item.Amendment, item.Added, item.TaskOutcome = "", nil, false, nil, ""
	return item
}

// sample is what one release stored.
type sample struct {
	dir    string
	states states
	backup []byte
}

func samples(t *testing.T) (all []sample) {
	for _, dir := range Must(filepath.Glob("testdata/format-*")) {
		s := sample{dir: dir, backup: unzip(filepath.Join(dir, "backup.jsonl.gz"))}
		readJSON(t, filepath.Join(dir, "states.json"), &s.states)
		all = append(all, s)
	}
	if len(all) == 0 {
		t.Fatal("there is no sample of any format")
	}
	return all
}

func unzip(path string) []byte {
	packed := Must(os.ReadFile(path))
	return Must(io.ReadAll(Must(gzip.NewReader(bytes.NewReader(packed)))))
}

func readJSON[T any](t *testing.T, path string, into *T) {
	t.Helper()
	OK(t, json.Unmarshal(Must(os.ReadFile(path)), into))
}

// storedForms puts each form in which a release has left a log where an engine can open it.
var storedForms = map[string]func(t *testing.T, path string) engine.Config{
	"data": func(t *testing.T, path string) engine.Config {
		config := engine.Config{Data: t.TempDir()}
		OK(t, os.CopyFS(config.Data, os.DirFS(path)))
		return config
	},
	"backup.jsonl.gz": func(t *testing.T, path string) engine.Config {
		return restore(t, unzip(path), filepath.Dir(path), engine.Config{Data: t.TempDir()})
	},
	"postgres.sql.gz": func(t *testing.T, path string) engine.Config {
		server := testservers.Postgres(t)
		server.Load(bytes.NewReader(unzip(path)))
		config := engine.Config{Log: server.URL, Data: t.TempDir(), Files: t.TempDir()}
		// The first format had no uploads.
		if err := os.CopyFS(config.Files, os.DirFS(filepath.Join(path, "../data/files"))); !os.IsNotExist(err) {
			OK(t, err)
		}
		return config
	},
}

// inEachForm runs a test on a copy of each stored form that a folder holds.
func inEachForm(t *testing.T, dir string, test func(*testing.T, engine.Config)) {
	for _, entry := range Must(os.ReadDir(dir)) {
		if prepare, stored := storedForms[entry.Name()]; stored {
			path := filepath.Join(dir, entry.Name())
			t.Run(path, func(t *testing.T) { test(t, prepare(t, path)) })
		}
	}
}

// verifyAgainst holds the log to the seal that its release made of it.
func verifyAgainst(n Node, dir string) {
	n.T.Helper()
	seal := Must(os.ReadFile(filepath.Join(dir, "seal.json")))
	Equal(n.T, Must(n.Verify(n.T.Context(), seal)).Fault, "")
}

// reopen finds the recorded states, and that no effect is repeated.
func (s sample) reopen(t *testing.T, config engine.Config) (Node, stoppedClock) {
	clock := clockAt(sampleTime.Add(time.Second))
	config.Clock = clock
	n := Open(t, config)
	OK(t, n.Settle(t.Context()))
	found := statesOf(n)
	if filepath.Base(s.dir) == "format-1" {
		found.Instances, found.Items = Pluck(found.Instances, instanceAsAtFirst), Pluck(found.Items, itemAsAtFirst)
		for i := range found.Users {
			Equal(t, found.Users[i].Mail, true)
			found.Users[i].Mail = false // The first release's answers did not have it.
		}
	}
	Equal(t, found, s.states)
	return n, clock
}

// finishAll takes the sample's running instance to its end, through its child, its timer and its message.
func finishAll(n Node, clock stoppedClock) {
	ctx := n.T.Context()
	Must(n.Gate().Login(ctx, "", api.Login{User: "ana", Password: "sample password"}, ""))
	clock.advance(24 * time.Hour)
	Must(n.SendMessage(ctx, api.Message{Name: "later", BusinessKey: "k"}))
	for _, item := range Must(n.WorkItems(ctx, api.WorkItemQuery{Status: api.ItemOpen})).Items {
		Must(n.Finish(ctx, item.ID, api.Finish{}))
	}
	Equal(n.T, n.Settled("running").Status, api.StatusCompleted)
	Equal(n.T, Must(n.Verify(ctx, nil)).Fault, "")
}

// restore takes the backup's files from the data of the sample in a folder.
func restore(t *testing.T, backup []byte, sample string, config engine.Config) engine.Config {
	log := Must(stores.OpenLogToRestore(t.Context(), config.Log, config.Data, Quiet))
	files := audit.FileStores{
		From: Must(stores.OpenFiles(t.Context(), "", "", filepath.Join(sample, "data"))),
		To:   Must(stores.OpenFiles(t.Context(), config.Files, config.Log, config.Data)),
	}
	OK(t, errors.Join(audit.Restore(t.Context(), bytes.NewReader(backup), log, files, func(int) {}), log.Close()))
	return config
}

func TestWhatAReleaseStoredOpensWhole(t *testing.T) {
	t.Parallel()
	for _, s := range samples(t) {
		inEachForm(t, s.dir, func(t *testing.T, config engine.Config) {
			n, clock := s.reopen(t, config)
			verifyAgainst(n, s.dir)
			finishAll(n, clock)
			verifyAgainst(n, s.dir)
		})
	}
}

func TestALogThatNeedsNothingNewIsBackedUpAsItsReleaseDid(t *testing.T) {
	s := samples(t)[0]
	n, _ := s.reopen(t, storedForms["data"](t, filepath.Join(s.dir, "data")))
	var backup bytes.Buffer
	OK(t, n.Backup(t.Context(), &backup))
	Equal(t, backup.String(), string(s.backup))
	Equal(t, string(Must(n.Seal(t.Context())))+"\n", string(Must(os.ReadFile(filepath.Join(s.dir, "seal.json")))))
}

func TestALogMovesThroughEveryStoreWithItsInstancesRunning(t *testing.T) {
	t.Parallel()
	for _, s := range samples(t) {
		t.Run(filepath.Base(s.dir), func(t *testing.T) { moveThroughEveryStore(t, s) })
	}
}

func moveThroughEveryStore(t *testing.T, s sample) {
	stops := []engine.Config{
		{Data: t.TempDir()}, {Log: testservers.Postgres(t).URL, Views: testservers.Redis(t).URL, Files: t.TempDir()},
		{Log: esdbtest.Start(t).URL, Files: t.TempDir()}, {Data: t.TempDir()},
	}
	for i, config := range stops {
		n, clock := s.reopen(t, restore(t, s.backup, s.dir, config))
		verifyAgainst(n, s.dir)
		var backup bytes.Buffer
		OK(t, n.Backup(t.Context(), &backup))
		s.backup = backup.Bytes()
		if i == len(stops)-1 {
			finishAll(n, clock)
		}
		OK(t, n.Close())
	}
}
