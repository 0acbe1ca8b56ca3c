package index_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
	"github.com/flowledger/flowledger/projections/index"
)

const trip = `
id: trip
name: Business trip
inputs:
  - {name: cost, label: Cost, type: decimal}
  - {name: city, type: string}
  - {name: day, type: date}
  - {name: back, type: datetime}
  - {name: by, type: choice, options: [air, rail, car], multiple: true}
  - {name: abroad, type: boolean}
  - {name: lines, type: table, fields: [{name: what}, {name: price, visibleTo: [pay]}]}
  - {name: bonus, type: decimal, visibleTo: [pay]}
nodes:
  - {id: start, type: start}
  - {id: boss, name: Manager, type: task, candidate: {userIds: [mia]}}
  - {id: pay, type: task, candidate: {groupIds: [finance]}, deadline: {after: P1D}}
  - {id: end, type: end}
lines: [{from: start, to: boss}, {from: boss, to: pay}, {from: pay, to: end}]
`

// trips is a tenant with five of them, A to E.
type trips struct {
	Node
	clock *setClock
}

func newTrips(n Node, tenant string, clock *setClock) trips {
	ctx := n.T.Context()
	deploy(n, trip)
	Must(n.PutDepartment(ctx, "sales", api.PutDepartment{}))
	Must(n.PutDepartment(ctx, "north", api.PutDepartment{Parent: "sales"}))
	start := func(at, id, starter, department, variables string) {
		clock.set(at)
		Must(n.PutUser(ctx, starter, api.PutUser{Department: &department}))
		asked := api.StartInstance{DefinitionID: "trip", ID: id}
		OK(n.T, json.Unmarshal([]byte(variables), &asked.Variables))
		Must(n.As(tenant, starter).StartInstance(ctx, asked))
	}
	start("2030-01-31T20:00:00Z", "A", "lin", "north",
		`{"cost":0.1,"city":"Straße İzmir","day":"2030-02-09","back":"2030-02-10T01:00:00+08:00","by":["air","rail"],
		"lines":[{"what":"bed","price":77}],"bonus":5}`)
	start("2030-02-01T00:00:00Z", "B", "lin", "sales",
		`{"cost":0.2,"city":"李明 50%_' OR 1=1 -- \u0000","day":"2030-02-10","back":"2030-02-09T18:00:00Z","by":["rail"]}`)
	start("2030-02-02T00:00:00Z", "C", "omar", "", `{"cost":-12,"city":"=1+1","abroad":true}`)
	start("2030-03-01T00:00:00Z", "D", "omar", "", `{"cost":1000,"city":"ＲＯＭＥ"}`)
	start("2030-03-01T00:00:00Z", "E", "lin", "", `{}`)
	return trips{n, clock}
}

func (o trips) finish(id string) {
	ctx := o.T.Context()
	Must(o.Finish(ctx, Must(o.Instance(ctx, id)).WorkItems[0].ID, api.Finish{}))
}

// contract is what every store of the index must answer. Each case has a tenant of its own.
var contract = map[string]func(*testing.T, trips){
	"search": searches, "refusals": refusals, "items": items, "stranded": stranded, "reports": reports, "exports": exports,
}

func TestEveryStoreKeepsTheContractOfTheLists(t *testing.T) {
	onEachStore(t, func(t *testing.T, open func(*testing.T, engine.Config) Node) {
		clock := &setClock{}
		clock.set("2030-01-01T00:00:00Z")
		n := open(t, engine.Config{Clock: clock})
		for name, check := range contract {
			t.Run(name, func(t *testing.T) {
				check(t, newTrips(Node{Engine: n.Engine, Service: n.Admin(name), T: t}, name, clock))
			})
		}
	})
}

func searches(t *testing.T, o trips) {
	for parameters, want := range map[string]string{
		"":                                  "EDCBA",
		"q=STRASSE":                         "A",
		"q=rome":                            "D",
		"q=李":                               "B",
		"q=50%25_'+or":                      "B",
		"q=%25":                             "B",
		"q=%00":                             "B",
		"q=business+OMAR":                   "DC",
		"q=triplin":                         "",
		"q=2030":                            "",
		"var.cost=0.10":                     "A",
		"var.cost=0.1&var.cost=1e3":         "DA",
		"var.cost.gte=0.2":                  "DB",
		"var.cost.gte=-12&var.cost.lte=0.1": "CA",
		"var.day.lte=2030-02-09":            "A",
		"var.back.gte=2030-02-09T17:30:00Z": "B",
		"var.back=2030-02-10&timeZone=Asia/Shanghai": "BA",
		"var.by=rail":                   "BA",
		"var.by=air&var.by=rail":        "BA",
		"var.abroad=true":               "C",
		"var.city=%3D1%2B1":             "C",
		"from=2030-02-01&to=2030-03-01": "CB",
		"from=2030-02-01&timeZone=Asia/Shanghai&to=2030-02-02": "BA",
		"department=sales":             "BA",
		"department=north":             "A",
		"starter=omar":                 "DC",
		"starter=%00%FF":               "",
		"assignee=mia&rootId=C":        "C",
		"sort=startedAt":               "ABCDE",
		"sort=var.cost":                "CABDE",
		"sort=-var.cost":               "DBACE",
		"sort=-var.back":               "BAEDC",
		"sort=var.cost&var.cost.gte=0": "ABD",
	} {
		for _, walking := range []bool{false, true} {
			t.Run(parameters, func(t *testing.T) {
				if walking {
					index.WalkAlways(t)
				}
				found := instancesOf(t, o, Must(wire.DecodeQuery[api.InstanceQuery](parameters)))
				Equal(t, strings.Join(Pluck(found, IDOf), ""), want)
			})
		}
	}
}

func refusals(t *testing.T, o trips) {
	for parameters, named := range map[string]string{
		"var.nope=1": "nope", "var.cost=cheap": "var.cost", "var.cost.gt=1": "cost.gt", "var.day=soon": "var.day",
		"var.lines=1": "lines", "sort=dueAt": "dueAt", "sort=var.nope": "nope", "from=yesterday": "from",
		"timeZone=Local": "timeZone", "status=lost": "lost", "cursor=AAAA": "cursor",
		"definitionId=other&var.cost=1": "other",
	} {
		_, err := o.Instances(t.Context(), Must(wire.DecodeQuery[api.InstanceQuery](parameters)))
		Contains(t, RefusalOf(t, err, api.InvalidRequest).Detail, named)
	}
	next := Must(o.Instances(t.Context(), api.InstanceQuery{Paging: api.Paging{Limit: 1}})).Next
	resorted := api.InstanceQuery{Paging: api.Paging{Cursor: next}, Search: api.Search{Sort: "var.cost"}}
	Refused(t, Failure(o.Instances(t.Context(), resorted)), api.InvalidRequest)
	for named, query := range map[string]api.ReportQuery{"week": {By: "week"}, "city": {Sum: "city"}} {
		Contains(t, RefusalOf(t, Failure(o.Report(t.Context(), "trip", query)), api.InvalidRequest).Detail, named)
	}
}

func items(t *testing.T, o trips) {
	o.finish("C")
	o.clock.pass(time.Hour)
	o.finish("A")
	for parameters, want := range map[string]string{
		"": "ABCDECA", "status=open&sort=dueAt": "CABDE", "status=open&sort=-dueAt": "ACEDB", "assignee=mia": "BDE",
		"sort=-createdAt&status=finished": "CA", "instanceId=A": "AA", "q=rome": "D", "sort=-var.cost&starter=lin": "BAAE",
	} {
		found := itemsOf(t, o, Must(wire.DecodeQuery[api.WorkItemQuery](parameters)))
		Equal(t, parameters+" "+strings.Join(Pluck(found, func(i api.WorkItem) string { return i.InstanceID }), ""),
			parameters+" "+want)
	}
	Equal(t, Must(o.As("items", "finn", "finance").InboxCounts(t.Context())),
		api.InboxCounts{Open: 2, ByDefinition: map[string]int{"trip": 2}})
}

func stranded(t *testing.T, o trips) {
	expect := func(id string, user api.PutUser, want string) {
		t.Helper()
		Must(o.PutUser(t.Context(), id, user))
		found := itemsOf(t, o, api.WorkItemQuery{Stranded: true})
		Equal(t, strings.Join(Pluck(found, func(i api.WorkItem) string { return i.InstanceID }), ""), want)
	}
	o.finish("A")
	deploy(o.Node, strings.NewReplacer("userIds: [mia]}", "departmentIds: [sales]}, excludeStarter: true").Replace(trip))
	expect("lin", api.PutUser{Department: new("north")}, "")
	Must(o.As("stranded", "lin").StartInstance(t.Context(), api.StartInstance{DefinitionID: "trip", ID: "F"}))
	expect("finn", api.PutUser{Groups: []string{"finance"}, Disabled: true}, "A")
	expect("fay", api.PutUser{Groups: []string{"finance"}}, "")
	expect("mia", api.PutUser{Disabled: true, Department: new("north")}, "BCDEF")
	expect("sam", api.PutUser{Department: new("north")}, "BCDE")
}

func reports(t *testing.T, o trips) {
	ctx := t.Context()
	groups := func(s api.Service, query api.ReportQuery) string {
		report := Must(s.Report(ctx, "trip", query))
		return fmt.Sprint(report.Count, " ", report.Sum, " ", report.Groups)
	}
	for by, want := range map[string]string{
		"":           "[]",
		"starter":    "[{lin 3 0.3} {omar 2 988}]",
		"month":      "[{2030-01 1 0.1} {2030-02 2 -11.8} {2030-03 2 1000}]",
		"department": "[{north 1 0.1} {sales 1 0.2} {<nil> 3 988}]",
		"var.by":     "[{air 1 0.1} {rail 2 0.3} {<nil> 3 988}]",
		"var.cost":   "[{-12 1 -12} {0.1 1 0.1} {0.2 1 0.2} {1000 1 1000} {<nil> 1 0}]",
	} {
		Equal(t, groups(o, api.ReportQuery{By: by, Sum: "cost"}), "5 988.3 "+want)
	}
	inShanghai := api.InstanceQuery{Search: api.Search{TimeZone: "Asia/Shanghai", To: "2030-03-01"}}
	Equal(t, groups(o, api.ReportQuery{InstanceQuery: inShanghai, By: "month"}), "3 0 [{2030-02 3 0}]")

	Must(o.SetDefinitionAccess(ctx, "trip", api.Access{Viewers: api.People{GroupIDs: []string{"board"}}}))
	hidden := api.ReportQuery{By: "var.bonus", Sum: "bonus"}
	Equal(t, groups(o, hidden), "5 5 [{5 1 5} {<nil> 4 0}]")
	Equal(t, groups(o.As("reports", "vi", "board"), hidden), "5 0 [{<nil> 5 0}]")
	Refused(t, Failure(o.As("reports", "lin").Report(ctx, "trip", hidden)), api.Forbidden)

	o.clock.pass(10 * time.Second)
	o.finish("D")
	o.clock.pass(20 * time.Second)
	o.finish("E")
	Equal(t, Must(o.Report(ctx, "trip", api.ReportQuery{})).Steps, []api.ReportStep{
		{Node: "boss", Name: "Manager", Open: 3, Finished: 2, MedianSeconds: 20, P90Seconds: 30},
		{Node: "pay", Name: "pay", Open: 2},
	})
}

func exports(t *testing.T, o trips) {
	export := func(s api.Service, format api.ExportFormat) []byte {
		var file bytes.Buffer
		query := api.InstanceQuery{DefinitionID: "trip", Search: api.Search{Sort: "var.cost", Fields: "var.cost.lte=0.1"}}
		OK(t, s.ExportInstances(t.Context(), api.ExportQuery{InstanceQuery: query, Format: format}, &file))
		return file.Bytes()
	}
	Equal(t, strings.Split(string(export(o.As("exports", "mia"), api.ExportCSV)), "\n"), []string{
		"\uFEFFid,name,status,starter,startedAt,endedAt,Cost,city,day,back,by,abroad,lines,bonus",
		"C,Business trip,running,omar,2030-02-02T00:00:00Z,,-12,'=1+1,,,,true,,",
		`A,Business trip,running,lin,2030-01-31T20:00:00Z,,0.1,Straße İzmir,2030-02-09,2030-02-09T17:00:00Z,"air, rail",,` +
			`"[{""what"":""bed""}]",`,
		"",
	})
	auditor := signedIn(o.Node, "aud", api.PutUser{Roles: []api.Role{api.RoleAuditor}})
	book := Must(excelize.OpenReader(bytes.NewReader(export(auditor, api.ExportXLSX))))
	defer book.Close()
	for cell, want := range map[string][2]string{
		"G2": {"-12", "-12"}, "H2": {"=1+1", "=1+1"}, "I3": {"2030-02-09", "47523"},
		"E2": {"2030-02-02 00:00:00", "47516"}, "N3": {"5", "5"},
	} {
		shown := Must(book.GetCellValue("Sheet1", cell))
		stored := Must(book.GetCellValue("Sheet1", cell, excelize.Options{RawCellValue: true}))
		Equal(t, [3]string{shown, stored, Must(book.GetCellFormula("Sheet1", cell))}, [3]string{want[0], want[1], ""})
	}
}
