package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/internal/stores/log/logtest"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openLog(t testing.TB, url string) record.Restorable { return openIn(t, url, t.TempDir()) }

func openIn(t testing.TB, url, dir string) record.Restorable {
	log, err := stores.OpenLogToRestore(t.Context(), url, dir, nil)
	must(t, err)
	t.Cleanup(func() { _ = log.Close() })
	return log
}

// history is a log's appends.
type history [][]events.Event

// sample has streams t/instance/0 and on, each with three appends of two events,
// interleaved. It is the same every time, since a sketch now and then fails to name a fault.
func sample(streams int) (h history) {
	for round := range 3 {
		for n := range streams {
			h = append(h, fixedBatch(events.Stream(fmt.Sprint("t/instance/", n)), 2*round, 2))
		}
	}
	return h.rehashed()
}

func fixedBatch(stream events.Stream, revision, count int) []events.Event {
	batch := logtest.Batch(stream, revision, count)
	for i := range batch {
		e := &batch[i]
		e.ID, e.Type = uuid.NewSHA1(uuid.Nil, fmt.Append(nil, stream, e.Revision)), "WorkItemFinished"
		e.Salt, e.At = events.Salt{1}, time.Unix(1e9, 0).UTC()
	}
	return batch
}

func (h history) clone() history {
	clone := slices.Clone(h)
	for i := range clone {
		clone[i] = slices.Clone(clone[i])
	}
	return clone
}

// rehashed makes every chain sound, as someone who knows the format would.
func (h history) rehashed() history {
	previous := map[events.Stream]events.Hash{}
	for _, batch := range h {
		for i := range batch {
			batch[i].Hash = batch[i].Digest(previous[batch[i].Stream])
			previous[batch[i].Stream] = batch[i].Hash
		}
	}
	return h
}

func (h history) log(t testing.TB) record.Restorable {
	log := openLog(t, stores.Memory)
	must(t, log.AppendAll(t.Context(), h))
	return log
}

func sealOf(t testing.TB, log events.Log) json.RawMessage {
	seal, err := Seal(t.Context(), log)
	must(t, err)
	return seal
}

func backupOf(t testing.TB, log events.Log) []byte {
	var file bytes.Buffer
	must(t, Backup(t.Context(), log, &file))
	return file.Bytes()
}

func expectFault(t *testing.T, verdict api.Verdict, err error, words ...string) {
	t.Helper()
	must(t, err)
	for _, word := range words {
		if verdict.OK || !strings.Contains(verdict.Fault, word) {
			t.Errorf("verdict %+v, want a fault with %q", verdict, word)
		}
	}
}

func TestASealHoldsWhileTheLogGrowsAndStaysSmall(t *testing.T) {
	h := sample(400)
	whole := h.log(t)
	for _, appends := range []int{0, 1, 7, 8, 9, 1000, len(h)} {
		seal := sealOf(t, h[:appends].log(t))
		if verdict, err := Verify(t.Context(), whole, seal); err != nil ||
			verdict != (api.Verdict{OK: true, Events: 2 * len(h)}) {
			t.Errorf("sealed after %d appends: %+v, %v", appends, verdict, err)
		}
		if len(seal) > 3000 {
			t.Errorf("a seal of %d bytes", len(seal))
		}
	}
}

func TestTamperingIsFoundAndNamed(t *testing.T) {
	good := sample(40)
	seal := sealOf(t, good.log(t))
	later := history{fixedBatch("t/instance/later", 0, 9)}.rehashed()
	for name, c := range map[string]struct {
		tamper func(history) history
		words  []string
	}{
		"changed data": {
			func(h history) history { h[45][1].Data = []byte(`{}`); return h },
			[]string{good[45][1].ID.String(), "changed"},
		},
		"changed actor": {
			func(h history) history { h[45][0].Actor = "bo"; return h },
			[]string{good[45][0].ID.String(), "changed"},
		},
		"changed and rehashed": {
			func(h history) history { h[45][1].Data = []byte(`{}`); return h.rehashed() },
			[]string{`"t/instance/5" has been rewritten`, good[45][1].ID.String()},
		},
		"a stream's end removed": {
			func(h history) history { return slices.Delete(h, 85, 86) },
			[]string{`"t/instance/5" has lost its events from revision 4 to 5`},
		},
		"a stream removed": {
			func(h history) history {
				return slices.DeleteFunc(h, func(batch []events.Event) bool { return batch[0].Stream == "t/instance/5" })
			},
			[]string{`"t/instance/5" has been removed`},
		},
		"a stream inserted": {
			func(h history) history { return slices.Insert(h, 9, fixedBatch("t/user/eve", 0, 1)).rehashed() },
			[]string{`"t/user/eve" has been inserted`},
		},
		"reordered": {
			func(h history) history { h[50], h[51] = h[51], h[50]; return h },
			[]string{"reordered", good[51][0].ID.String()},
		},
		"cut off": {
			func(h history) history { return h[:100] },
			[]string{"cut off", good[119][1].ID.String()},
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, since := range []history{nil, later} {
				log := append(c.tamper(good.clone()), since...).log(t)
				verdict, err := Verify(t.Context(), log, seal)
				expectFault(t, verdict, err, c.words...)
				verdict, err = VerifyBackup(bytes.NewReader(backupOf(t, log)), seal)
				expectFault(t, verdict, err, c.words...)
			}
		})
	}
}

func TestABrokenLogIsNotSealed(t *testing.T) {
	h := sample(2)
	h[1][0].Actor = "bo"
	if _, err := Seal(t.Context(), h.log(t)); !errors.Is(err, api.WrongState) {
		t.Fatal(err)
	}
}

func TestWhatIsNoSealIsMalformed(t *testing.T) {
	log := sample(3).log(t)
	seal := string(sealOf(t, log))
	for _, text := range []string{
		"", "null", "{}", "[1]", seal[:len(seal)/2], strings.Replace(seal, `"seal":1`, `"seal":9`, 1),
		strings.Replace(seal, `"events":18`, `"events":0`, 1), strings.Replace(seal, `"events":18`, `"events":999`, 1),
		`{"events":1,` + seal[1:], `{"Events":1,` + seal[1:], `{"note":"signed",` + seal[1:],
		strings.Replace(seal, `"digest"`, `"Digest"`, 1), strings.Replace(seal, "WorkItem", "Work\xff", 1),
	} {
		if _, err := Verify(t.Context(), log, json.RawMessage(text)); !errors.Is(err, api.Malformed) {
			t.Errorf("%.40q: %v", text, err)
		}
	}
	if verdict, err := Verify(t.Context(), log, json.RawMessage("\ufeff"+seal+"\r\n")); !verdict.OK {
		t.Errorf("a seal saved by an editor: %+v, %v", verdict, err)
	}
}

func TestHeadsThatLeftMemoryAreStillKnown(t *testing.T) {
	h := newHeads(10)
	defer h.close()
	for round := range 3 {
		for n := range 35 {
			stream := events.Stream(fmt.Sprint("t/instance/", n))
			if got, err := h.get(stream); err != nil || got != (head{length: round * n, hash: events.Hash{byte(round)}}) {
				t.Fatalf("%s in round %d: %v, %v", stream, round, got, err)
			}
			must(t, h.set(stream, head{length: (round + 1) * n, hash: events.Hash{byte(round + 1)}}))
			if len(h.recent) >= 10 {
				t.Fatalf("%d streams in memory", len(h.recent))
			}
		}
	}
}
