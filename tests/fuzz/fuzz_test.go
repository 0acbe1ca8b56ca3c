// Package fuzz_test feeds the small parsers anything. Those of model files have their fuzz tests beside them.
package fuzz_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/aggregates/calendar"
	"github.com/flowledger/flowledger/aggregates/decisiontable"
	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/outbound"
	"github.com/flowledger/flowledger/internal/formats"
	"github.com/flowledger/flowledger/internal/formats/audit"
	"github.com/flowledger/flowledger/internal/formats/dmn"
	"github.com/flowledger/flowledger/internal/formats/sheet"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
	"github.com/flowledger/flowledger/internal/web/proxies"
	"github.com/flowledger/flowledger/model"
)

var now = time.Date(2026, time.March, 29, 0, 30, 0, 0, time.UTC)

func seed(f *testing.F, texts ...string) {
	for _, text := range texts {
		f.Add(text)
	}
}

type scope struct{}

func (scope) Variable(name string) any {
	return map[string]any{"n": 7, "x": 0.5, "s": "请假", "list": []any{1, "a", nil}, "o": map[string]any{"k": true}}[name]
}
func (scope) Manager(string) (string, error)   { return "mia", nil }
func (scope) Members(string) ([]string, error) { return []string{"ana"}, nil }

func FuzzAnExpressionGivesAValueThatCanBeStored(f *testing.F) {
	seed(
		f,
		`n > 3 && s contains "假"`,
		`map(filter(list, # != nil), string(#))[0:1]`,
		`let y = n ** 2; {a: y / x, b: o?.k}`,
		`s matches "^.$" ? 1..n : manager(s)`,
		`sum(list[:1]) % 0`,
		`split(upper(s), "")`,
		`round(x * 1e300)`,
	)
	f.Fuzz(func(t *testing.T, source string) {
		expression.ReadCondition(model.Expression(source))
		program, err := expression.Compile(model.Expression(source))
		if err != nil {
			return
		}
		if value, err := program.Eval(scope{}); err == nil {
			OK(t, Failure(json.Marshal(value)))
		}
	})
}

func FuzzAScheduleOnlyMovesForward(f *testing.F) {
	seed(
		f,
		"PT1H30M",
		"P1Y2M3W",
		"36h",
		"R3/2030-01-01T00:00:00Z/PT1H",
		"R/P1D/2031-01-01",
		"0 30 2 ? * MON#2",
		"*/5 * * * *",
		"2030-01-31",
		"0 0 L * *",
	)
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = schedule.ParseMoment(text, now)
		_, _ = schedule.ParseWorking(model.Duration(text))
		var next []time.Time
		if at, err := schedule.After(now, model.Duration(text)); err == nil {
			next = append(next, at)
		}
		if cron, err := schedule.ParseCron(text, "Europe/Berlin"); err == nil {
			next = append(next, cron.Next(now))
		}
		if cycle, err := schedule.ParseCycle(text); err == nil {
			at, _ := cycle.Next(now, 2)
			next = append(next, at)
		}
		for _, at := range next {
			if !at.IsZero() && at.Before(now) {
				t.Errorf("%q gives %v", text, at)
			}
		}
	})
}

func FuzzACalendarOnlyMovesForward(f *testing.F) {
	f.Add("09:00-17:00", "2026-04-01", "PT8H")
	f.Add("00:00-24:00", "2026-03-30", "P3D")
	f.Fuzz(func(t *testing.T, hours, holiday, duration string) {
		saved := events.CalendarSaved{Hours: map[string][]string{"mon": {hours}}, Holidays: []string{holiday}}
		compiled, err := calendar.Compile(&saved)
		if err != nil {
			return
		}
		if at, err := compiled.After(now, model.Duration(duration)); err == nil && at.Before(now) {
			t.Errorf("it gives %v", at)
		}
	})
}

func FuzzANumberReadsBackAsItself(f *testing.F) {
	seed(f, "-12.50", "1e3", "9223372036854775807", ".1234567890123456", "+0e-400")
	f.Fuzz(func(t *testing.T, text string) {
		if number, err := values.ParseNumber(text); err == nil {
			Equal(t, Must(values.ParseNumber(string(Must(json.Marshal(number))))), number)
		}
	})
}

func FuzzASheetIsADecisionTableOrRefused(f *testing.F) {
	seed(f, "amount,centre,=approver\n<1000,\"A, B\",mia\n[1000..5000),-,bo\n", "\ufeffa;=b\r\n>=1,5;x\r\n",
		"a\t=b\nnot(1)\t2")
	f.Fuzz(func(t *testing.T, file string) {
		_, _ = sheet.Read([]byte(file))
		rows, err := sheet.ReadValues([]byte(file))
		if err != nil {
			return
		}
		table := decisiontable.New("t")
		facts, _ := table.Save(rows) // A refusal gives none.
		for _, fact := range facts {
			OK(t, table.Apply(fact, now, "ada"))
			table.Table.Decide(map[string]any{"amount": 1200, "centre": "A", "a": 1.5})
		}
	})
}

func FuzzDecisionsAndPackagesGetAVerdict(f *testing.F) {
	seed(f, `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/"><decision id="d"><decisionTable>`+
		`<input><inputExpression><text>n</text></inputExpression></input><output name="o"/><rule><inputEntry>`+
		`<text>[1..3]</text></inputEntry><outputEntry><text>"x"</text></outputEntry></rule></decisionTable></decision>`+
		`</definitions>`, "id: p\ndata: {n: 1}\nparticipants: {clerk: {userIds: [ana]}}\n")
	f.Fuzz(func(t *testing.T, file string) {
		_, _ = dmn.Read([]byte(file))
		if _, err := formats.ReadPackage(api.File{Source: []byte(file)}); api.CodeOf(err) == api.Internal {
			t.Error(err)
		}
	})
}

func FuzzABackupThatVerifiesHasNoFault(f *testing.F) {
	packed := Must(os.ReadFile("../testdata/format-1/backup.jsonl.gz"))
	lines := strings.SplitAfter(string(Must(io.ReadAll(Must(gzip.NewReader(bytes.NewReader(packed)))))), "\n")
	f.Add(strings.Join(lines[:4], "")+lines[len(lines)-2], "")
	f.Add(lines[0], string(Must(os.ReadFile("../testdata/format-1/seal.json"))[:300]))
	f.Fuzz(func(t *testing.T, backup, seal string) {
		_, _ = audit.ReadErasures(strings.NewReader(backup))
		verdict, err := audit.VerifyBackup(strings.NewReader(backup), json.RawMessage(seal))
		if err == nil && verdict.OK != (verdict.Fault == "") {
			t.Errorf("it gives %+v", verdict)
		}
	})
}

func FuzzSettingsAndAddressesAreReadOrRefused(f *testing.F) {
	seed(f, "10.0.0.7,10.1.0.0/16", "*.example.com:443", "[::1]:80", "flt_ZGVmYXVsdA.id.secret", "q=a&var.n.gte=3&limit=5")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = proxies.Parse(text)
		_, _ = outbound.Parse(strings.Split(text, ","))
		if _, err := wire.DecodeQuery[api.InstanceQuery](text); api.CodeOf(err) == api.Internal {
			t.Error(err)
		}
		if token, isOne := access.ParseToken(text); isOne {
			again, _ := access.ParseToken(token.String())
			Equal(t, again, token)
		}
	})
}
