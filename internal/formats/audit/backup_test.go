package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/internal/stores/log/logtest"
)

// awkward holds data and text that JSON tools are apt to change.
func awkward() history {
	h := sample(3)
	for i, data := range []string{
		`{ "n": 9223372036854775807, "x": 1.50, "s": "<é>\u0000" }`, "{\r\n}", " {} ", "\"\xff\"", "null",
		"\"\u2028\ufeff\"", `{"comment":"a","Comment":"b"}`, `{"variables":{"a":1,"A":2,"Comment":3}}`, "{}{}",
	} {
		h[i][0].Data = []byte(data)
	}
	h[1][0].Key, h[1][0].Request, h[1][0].Via, h[1][0].Causation = "k\xff", "\x00", "李\n", "c"
	return h.rehashed()
}

func TestABackupRestoresByteForByteHoweverItWasSaved(t *testing.T) {
	for _, h := range []history{awkward(), nil} {
		file := backupOf(t, h.log(t))
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(file)
		must(t, err)
		for _, saved := range [][]byte{
			file, bytes.TrimSpace(file), slices.Concat(file, []byte("\n\n")), wide,
			slices.Concat([]byte("\ufeff"), bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n"))),
		} {
			into, reported := openLog(t, stores.Memory), -1
			must(t, Restore(t.Context(), bytes.NewReader(saved), into, FileStores{}, func(n int) { reported = n }))
			logtest.Same(t, logtest.All(t, into), slices.Concat(h...))
			if reported != 2*len(h) {
				t.Errorf("progress ended at %d", reported)
			}
		}
	}
}

func TestEveryLineOfABackupIsAReadableEvent(t *testing.T) {
	all := slices.Concat(sample(2)...)
	for i, text := range slices.Collect(bytes.Lines(backupOf(t, sample(2).log(t)))) {
		var e api.Event
		must(t, json.Unmarshal(text, &e))
		if e.ID != all[i].ID.String() || e.Actor != "ana" || e.Hash != all[i].Hash.String() ||
			!bytes.Equal(e.Data, all[i].Data) {
			t.Errorf("line %d is %s", i+1, text)
		}
	}
}

func TestABadBackupIsRefusedWithItsLineAndRestoresNothing(t *testing.T) {
	file := string(backupOf(t, sample(3).log(t)))
	rows := slices.Collect(strings.Lines(file))
	join := func(parts ...[]string) string { return strings.Join(slices.Concat(parts...), "") }
	const foreign = "line 1: this is not a Flowledger backup"
	changed := []string{strings.Replace(rows[8], "fine", "fire", 1)}
	for name, c := range map[string]struct{ file, want string }{
		"empty":            {"", "line 1: the file is empty"},
		"foreign text":     {"id,name\n1,ana\n", foreign},
		"a seal":           {`{"seal":1,"last":"00"}`, "or it is damaged: last has a value of the wrong type (string)"},
		"another time":     {`{"format":1,"at":"2030-01-31 09:00"}`, `"2030-01-31 09:00" is not an RFC 3339 time`},
		"an export":        {`{"stream":"t/user/a","type":"UserSaved","data":{}}`, foreign},
		"one huge line":    {strings.Repeat("x", 8<<20), "line 1 is too long"},
		"a newer format":   {strings.Replace(file, `"format":1`, `"format":99`, 1), "line 1: it is in format 99"},
		"cut in a line":    {file[:len(file)-20], "line 18 is damaged or cut off"},
		"cut after a line": {join(rows[:16]), "cut off after line 16"},
		"no start":         {join(rows[2:]), "line 1: the backup's first line is missing"},
		"an event removed": {join(rows[:6], rows[7:]), `line 7: revision 2 of "t/instance/0" is missing`},
		"no stream's end":  {join(rows[:12], rows[14:]), "line 13: events are missing"},
		"appends swapped":  {join(rows[:2], rows[4:6], rows[2:4], rows[6:]), "line 3: events are missing or out of order"},
		"a line doubled":   {join(rows[:4], rows[3:]), "line 5"},
		"changed":          {join(rows[:8], changed, rows[9:]), "line 9"},
		"two files joined": {file + file, "line 19"},
		"a hidden event":   {`{"format":1,"total":0,"data":{}}`, `the key "data" does not belong there`},
	} {
		t.Run(name, func(t *testing.T) {
			into := openLog(t, stores.Memory)
			err := Restore(t.Context(), strings.NewReader(c.file), into, FileStores{}, nil)
			if !errors.Is(err, api.Malformed) || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%v, want %q", err, c.want)
			}
			logtest.Same(t, logtest.All(t, into), nil)
		})
	}
}

func TestAFailedReadIsNoVerdict(t *testing.T) {
	file, lost := backupOf(t, sample(3).log(t)), errors.New("lost")
	_, err := VerifyBackup(io.MultiReader(bytes.NewReader(file[:1000]), iotest.ErrReader(lost)), nil)
	if !errors.Is(err, lost) {
		t.Fatal(err)
	}
}

func TestRestoreRefusesALogThatIsNotEmpty(t *testing.T) {
	log := sample(1).log(t)
	if err := Restore(t.Context(), bytes.NewReader(backupOf(t, log)), log, FileStores{}, nil); !errors.Is(err,
		api.WrongState) {
		t.Fatal(err)
	}
}
