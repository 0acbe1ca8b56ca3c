package viewstest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/flowledger/flowledger/projections"
)

// modelSpace is what a space must hold.
type modelSpace struct {
	checkpoint string
	documents  map[string]string
	entries    map[string]bool
}

func newModelSpace() *modelSpace {
	return &modelSpace{documents: map[string]string{}, entries: map[string]bool{}}
}

// names is every text of up to three bytes that stores are apt to mistake, in order.
func names() []string {
	all := []string{""}
	for i := 0; len(all[i]) < 3; i++ {
		for _, b := range []string{"\x00", "(", "-", "a", "\xc3", "\xff"} {
			all = append(all, all[i]+b)
		}
	}
	slices.Sort(all)
	return all
}

func agreesWithModel(t *testing.T, open Opener) {
	views, ctx := Open(t, open), t.Context()
	random, names := rand.New(rand.NewPCG(1, 2)), names()
	spaces := []projections.Space{"a", "a-b", "A1"}
	model := map[projections.Space]*modelSpace{}
	for _, space := range spaces {
		model[space] = newModelSpace()
	}
	for step := range 1500 {
		i := random.IntN(len(spaces))
		space, other := spaces[i], spaces[(i+1)%len(spaces)]
		switch random.IntN(150) {
		case 0:
			must(t, views.Clear(ctx, space))
			model[space] = newModelSpace()
		case 1, 2:
			must(t, views.Replace(ctx, space, other, model[other].checkpoint))
			model[space], model[other] = model[other], newModelSpace()
		default:
			next := fmt.Sprint("\x00\xff", step)
			must(t, views.Commit(ctx, space, model[space].checkpoint, next, model[space].change(random, names, next)))
			model[space].checkpoint = next
		}
		model[space].compare(t, views, space, random, names)
	}
}

// change adds a few names and removes a run of them, as a queue does.
func (m *modelSpace) change(random *rand.Rand, names []string, value string) (changes projections.Changes) {
	start := random.IntN(len(names))
	changes.Remove = names[start:min(len(names), start+random.IntN(60))]
	changes.Delete = changes.Remove[:len(changes.Remove)/2]
	for _, name := range changes.Remove {
		delete(m.entries, name)
	}
	for _, name := range changes.Delete {
		delete(m.documents, name)
	}
	for range random.IntN(8) {
		name := names[random.IntN(len(names))]
		if !slices.Contains(changes.Remove, name) && !slices.Contains(changes.Add, name) {
			changes.Add = append(changes.Add, name)
			changes.Put = append(changes.Put, projections.Document{Key: name, Value: []byte(value)})
			m.entries[name], m.documents[name] = true, value
		}
	}
	return changes
}

func (m *modelSpace) compare(
	t *testing.T, views projections.Views, space projections.Space, random *rand.Rand, names []string,
) {
	pick := func() string { return names[random.IntN(len(names))] }
	keys := []string{pick(), pick(), pick(), pick()}[:random.IntN(5)]
	documents, checkpoint, err := views.Get(t.Context(), space, keys)
	if err != nil || checkpoint != m.checkpoint || len(documents) != len(keys) {
		t.Fatalf("%d documents at %q, want %d at %q: %v", len(documents), checkpoint, len(keys), m.checkpoint, err)
	}
	for i, key := range keys {
		if want, held := m.documents[key]; string(documents[i]) != want || held != (documents[i] != nil) {
			t.Fatalf("document %q is %q, want %q", key, documents[i], want)
		}
	}

	ranges := []projections.Range{
		{From: pick(), To: pick(), Reverse: random.IntN(2) == 0, Limit: random.IntN(12)},
		{From: "", To: "\xff\xff\xff\xff", Reverse: random.IntN(2) == 0, Limit: 1 << random.IntN(9)},
	}
	entries, checkpoint, err := views.Scan(t.Context(), space, ranges)
	if err != nil || checkpoint != m.checkpoint {
		t.Fatalf("scanned at %q, want %q: %v", checkpoint, m.checkpoint, err)
	}
	for i, r := range ranges {
		want := slices.DeleteFunc(slices.Sorted(maps.Keys(m.entries)), func(e string) bool { return e < r.From || e >= r.To })
		if r.Reverse {
			slices.Reverse(want)
		}
		want = want[:min(len(want), r.Limit)]
		if !slices.Equal(entries[i], want) {
			t.Fatalf("%#v gives %q, want %q", r, entries[i], want)
		}
	}
}
