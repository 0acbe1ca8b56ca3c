// Package viewstest is the contract that every [projections.Views] must keep.
package viewstest

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/flowledger/flowledger/projections"
)

// Opener opens one store, again and again.
type Opener func() (projections.Views, error)

// Run holds a store to the contract. Each call of newStore makes an empty one.
func Run(t *testing.T, newStore func(*testing.T) Opener) {
	for name, rule := range map[string]func(*testing.T, Opener){
		"random use agrees with a model":            agreesWithModel,
		"a stale commit or replace changes nothing": staleWrites,
		"a commit may be large":                     largeCommit,
		"readers see contents and checkpoint agree": inStep,
		"closing loses nothing":                     reopening,
	} {
		t.Run(name, func(t *testing.T) { rule(t, newStore(t)) })
	}
}

// Open opens views until the test ends.
func Open(t testing.TB, open Opener) projections.Views {
	t.Helper()
	views, err := open()
	must(t, err)
	t.Cleanup(func() { _ = views.Close() })
	return views
}

// Mark is changes that store a text as the document "mark", and as an entry.
func Mark(text string) projections.Changes {
	return projections.Changes{Put: []projections.Document{{Key: "mark", Value: []byte(text)}}, Add: []string{text}}
}

// Expect checks a space's checkpoint, and the text that [Mark] left in it.
func Expect(t testing.TB, views projections.Views, space projections.Space, checkpoint, mark string) {
	t.Helper()
	documents, at, err := views.Get(t.Context(), space, []string{"mark"})
	must(t, err)
	if at != checkpoint || string(documents[0]) != mark {
		t.Fatalf("%s holds %q at %q, want %q at %q", space, documents[0], at, mark, checkpoint)
	}
}

func staleWrites(t *testing.T, open Opener) {
	views, ctx := Open(t, open), t.Context()
	must(t, views.Commit(ctx, "live", "", "1", Mark("old")))
	must(t, views.Commit(ctx, "next", "", "2", Mark("new")))
	for i, err := range []error{
		views.Commit(ctx, "live", "", "3", Mark("bad")),
		views.Commit(ctx, "live", "2", "3", Mark("bad")),
		views.Commit(ctx, "unused", "1", "3", Mark("bad")),
		views.Replace(ctx, "live", "next", "1"),
		views.Replace(ctx, "live", "unused", "2"),
	} {
		if !errors.Is(err, projections.ErrCheckpointMoved) {
			t.Errorf("call %d: %v", i, err)
		}
	}
	Expect(t, views, "live", "1", "old")
	Expect(t, views, "next", "2", "new")
	Expect(t, views, "unused", "", "")
}

func largeCommit(t *testing.T, open Opener) {
	views, ctx := Open(t, open), t.Context()
	var changes projections.Changes
	for i := range 10_001 {
		key := fmt.Sprintf("%06d", i)
		changes.Put = append(changes.Put, projections.Document{Key: key, Value: []byte(key)})
		changes.Add = append(changes.Add, key)
	}
	keys := changes.Add
	changes.Put[0].Value = []byte(strings.Repeat("x", 2<<20))
	must(t, views.Commit(ctx, "s", "", "1", changes))
	documents, _, err := views.Get(ctx, "s", keys)
	must(t, err)
	for i, document := range changes.Put {
		if string(documents[i]) != string(document.Value) {
			t.Fatalf("document %s differs", document.Key)
		}
	}
	everything := []projections.Range{{To: "z", Limit: 20_000}}
	if entries, _, err := views.Scan(ctx, "s", everything); err != nil || !slices.Equal(entries[0], keys) {
		t.Fatalf("the entries differ: %v", err)
	}
	must(t, views.Commit(ctx, "s", "1", "2", projections.Changes{Delete: keys, Remove: keys[:len(keys)-1]}))
	if entries, _, err := views.Scan(ctx, "s", everything); err != nil || !slices.Equal(entries[0], keys[len(keys)-1:]) {
		t.Fatalf("entries are left: %v", err)
	}
}

func inStep(t *testing.T, open Opener) {
	const last = 200
	views, ctx := Open(t, open), t.Context()
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for {
				documents, at, err := views.Get(ctx, "s", []string{"mark"})
				if err != nil || string(documents[0]) != at {
					t.Errorf("documents %q at checkpoint %q: %v", documents, at, err)
					return
				}
				entries, scanned, err := views.Scan(ctx, "s", []projections.Range{{To: "z", Limit: 9}})
				if err != nil || strings.Join(entries[0], ",") != scanned {
					t.Errorf("entries %q at checkpoint %q: %v", entries, scanned, err)
					return
				}
				n, _ := strconv.Atoi(at)
				if n == last {
					return
				}
				next := strconv.Itoa(n + 1)
				changes := Mark(next)
				changes.Remove = []string{at}
				if err := views.Commit(ctx, "s", at, next, changes); err != nil && !errors.Is(err, projections.ErrCheckpointMoved) {
					t.Error(err)
					return
				}
			}
		})
	}
	wg.Wait()
}

func reopening(t *testing.T, open Opener) {
	views, ctx := Open(t, open), t.Context()
	for _, space := range []projections.Space{"live", "next", "cleared"} {
		must(t, views.Commit(ctx, space, "", "at "+string(space), Mark(string(space))))
	}
	must(t, views.Replace(ctx, "live", "next", "at next"))
	must(t, views.Clear(ctx, "cleared"))
	must(t, views.Close())
	if _, _, err := views.Get(ctx, "live", nil); err == nil {
		t.Error("closed views answer")
	}
	views = Open(t, open)
	Expect(t, views, "cleared", "", "")
	Expect(t, views, "next", "", "")
	Expect(t, views, "live", "at next", "next")
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
