package tests_test

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

var (
	requests    = flag.Int("requests", 1_000_000, "how many requests the company of the benchmarks has made")
	companyData = flag.String("data", "",
		"a folder in which BenchmarkLists and BenchmarkPages keep their company for the next run")
	companyURL = flag.String("index", "", "a scratch PostgreSQL for the index of BenchmarkLists, instead of SQLite")
)

const companySize, teamSize = 5000, 25

const companyModel = `
id: %s
title: '"%[1]s: " + reason'
inputs:
  - {name: amount, type: decimal}
  - {name: reason, type: string}
  - {name: category, type: choice, options: [travel, meals, equipment, training]}
nodes:
  - {id: start, type: start}
  - {id: manager, type: task, candidate: {expression: manager(starter)}}
  - {id: finance, type: task, candidate: {groupIds: [finance]}}
  - {id: end, type: end}
lines: [{from: start, to: manager}, {from: manager, to: finance}, {from: finance, to: end}]
`

// Half of all requests are claims.
var companyDefinitions = []string{"claim", "claim", "claim", "leave", "leave", "purchase"}

func employee(i int) string { return fmt.Sprintf("p%04d", i) }

// twoYears passes 2030 and 2031 as the requests are made.
type twoYears struct{ made atomic.Int64 }

func (c *twoYears) WakeAt(time.Time, func()) func() { return func() {} }

func (c *twoYears) Now() time.Time {
	each := 730 * 24 * time.Hour / time.Duration(*requests)
	return time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(c.made.Load()) * each)
}

func hireCompany(n Node) {
	staff := bytes.NewBufferString("id,name,manager,department,groups\nfinn,Finn,,,finance\n")
	for i := range companySize {
		manager := i - i%teamSize
		if manager == i {
			manager = (i + teamSize) % companySize
		}
		fmt.Fprintf(staff, "%s,Person %d,%s,d%d,\n", employee(i), i, employee(manager), i/teamSize)
	}
	Must(n.ImportStaff(n.T.Context(), api.StaffList{File: staff.Bytes()}))
	for _, id := range []string{"claim", "leave", "purchase"} {
		source := fmt.Appendf(nil, companyModel, id)
		Must(n.SaveDraft(n.T.Context(), api.SaveDraft{File: api.File{Source: source}, Publish: true}))
	}
}

// makeRequest leaves the last 2% with their managers. Finn approves all the others, and so may read them.
func makeRequest(n Node, i int) error {
	ctx, random := n.T.Context(), rand.New(rand.NewPCG(uint64(i), 0))
	words := strings.Fields("taxi hotel dinner laptop course 出差 客户 Berlin Lagos Lima Osaka 上海")
	reason := fmt.Sprint(words[random.IntN(len(words))], " ", words[random.IntN(len(words))], " no", i, ".")
	run, err := n.As("", employee(random.IntN(companySize))).StartInstance(ctx, api.StartInstance{
		DefinitionID: companyDefinitions[random.IntN(len(companyDefinitions))],
		Variables: model.Variables{
			"amount": float64(random.IntN(500_000)) / 100, "reason": reason,
			"category": []string{"travel", "meals", "equipment", "training"}[random.IntN(4)],
		},
	})
	if err != nil || i >= *requests*98/100 {
		return err
	}
	item := run.WorkItems[0]
	run, err = n.As("", cmp.Or(item.Assignee, item.Candidates.UserIDs[0])).Finish(ctx, item.ID, api.Finish{})
	if err != nil {
		return err
	}
	return Failure(n.As("", "finn").Finish(ctx, run.WorkItems[0].ID, api.Finish{}))
}

func openCompany(b *testing.B) Node {
	clock := &twoYears{}
	n := Open(b, engine.Config{Data: cmp.Or(*companyData, b.TempDir()), Index: *companyURL, Clock: clock})
	if _, err := n.User(b.Context(), "finn"); err != nil {
		hireCompany(n)
		InParallel(b, *requests, func(i int) error {
			clock.made.Add(1)
			return makeRequest(n, i)
		})
	}
	OK(b, n.Settle(b.Context()))
	began := time.Now()
	OK(b, retry.Until(b.Context(), retry.Pauses(time.Second), func() error {
		return Failure(n.Instances(b.Context(), api.InstanceQuery{}))
	}))
	b.Log("waited for the index for", time.Since(began).Round(time.Second))
	Equal(b, *Must(n.Instances(b.Context(), api.InstanceQuery{Search: api.Search{Total: true}})).Total, *requests)
	return n
}

// BenchmarkLists asks what people ask of a company's two years.
func BenchmarkLists(b *testing.B) {
	n, ctx := openCompany(b), b.Context()
	person, manager, finance := n.As("", employee(1234)), n.As("", employee(1225)), n.As("", "finn")
	year := api.Search{From: "2031-01-01", To: "2032-01-01"}
	large := api.FieldFilter("").AtLeast("amount", "1000")
	list := func(who api.Service, query api.InstanceQuery) func() int {
		return func() int { return len(Must(who.Instances(ctx, query)).Items) }
	}
	search := func(who api.Service, search api.Search) func() int {
		return list(who, api.InstanceQuery{Search: search})
	}
	report := func(by string) func() int {
		query := api.ReportQuery{InstanceQuery: api.InstanceQuery{Search: year}, By: by, Sum: "amount"}
		return func() int { return Must(n.Report(ctx, "claim", query)).Count }
	}
	for _, question := range []struct {
		name string
		ask  func() int
	}{
		{"inbox with counts", func() int {
			Must(manager.InboxCounts(ctx))
			return len(Must(manager.Inbox(ctx, api.InboxQuery{})).Items)
		}},
		{"own search", search(person, api.Search{Words: "taxi", Total: true})},
		{"a manager's search", search(manager, api.Search{Words: "taxi 上海"})},
		{"done by one who did all", func() int {
			return len(Must(finance.Inbox(ctx, api.InboxQuery{View: api.InboxDone})).Items)
		}},
		{"search by one who did all", search(finance, api.Search{Words: "no4711."})},
		{"newest", search(n, api.Search{})},
		{"newest of a year", search(n, year)},
		{"work items", func() int { return len(Must(n.WorkItems(ctx, api.WorkItemQuery{})).Items) }},
		{"by amount", list(n, api.InstanceQuery{
			DefinitionID: "claim", Search: api.Search{From: year.From, Fields: large, Sort: "-var.amount"},
		})},
		{"a department by amount", search(n, api.Search{Department: "d7", Sort: "-var.amount"})},
		{"running by amount", list(n, api.InstanceQuery{Status: api.StatusRunning, Search: api.Search{Sort: "var.amount"}})},
		{"a category by date", search(n, api.Search{Fields: large.Is("category", "meals"), Sort: "startedAt"})},
		{"search of everything", search(n, api.Search{Words: "no4711.", Total: true})},
		{"common words with a total", search(n, api.Search{Words: "taxi 上海", Total: true})},
		{"a year's report by month", report("month")},
		{"a year's report by category", report("var.category")},
	} {
		b.Run(question.name, func(b *testing.B) {
			for b.Loop() {
				Equal(b, question.ask() > 0, true)
			}
		})
	}
	for _, format := range []api.ExportFormat{"csv", "xlsx"} {
		b.Run("export "+string(format), func(b *testing.B) { exportClaims(b, n, format) })
	}
}

// exportClaims exports those of the first 150 days, and reports by how much the live heap grew.
func exportClaims(b *testing.B, n Node, format api.ExportFormat) {
	query := api.InstanceQuery{DefinitionID: "claim", Search: api.Search{To: "2030-05-31"}}
	for b.Loop() {
		before, sink := heapMiB(), &heapWatcher{}
		OK(b, n.ExportInstances(b.Context(), api.ExportQuery{InstanceQuery: query, Format: format}, sink))
		b.ReportMetric(sink.mostMiB-before, "more-heap-MiB")
	}
	query.Total = true
	b.ReportMetric(float64(*Must(n.Instances(b.Context(), query)).Total), "rows")
}

// heapWatcher takes bytes, and looks at the heap at the first and then after each MiB.
type heapWatcher struct {
	untilNext int
	mostMiB   float64
}

func (w *heapWatcher) Write(data []byte) (int, error) {
	w.untilNext -= len(data)
	if w.untilNext < 0 {
		w.untilNext, w.mostMiB = 1<<20, max(w.mostMiB, heapMiB())
	}
	return len(data), nil
}
