package history

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

// lists answers with one item a page.
type lists struct {
	api.Service
	events    []api.Event
	instances []api.Instance
	trails    map[string][]api.Visit
}

func pageOf[T any](items []T, paging api.Paging) (page api.Page[T], err error) {
	i, _ := strconv.Atoi(paging.Cursor)
	page.Items = items[i : i+1]
	if i+1 < len(items) {
		page.Next = strconv.Itoa(i + 1)
	}
	return page, nil
}

func (l lists) Events(_ context.Context, query api.EventQuery) (api.Page[api.Event], error) {
	return pageOf(l.events, query.Paging)
}

func (l lists) Instances(_ context.Context, query api.InstanceQuery) (api.Page[api.Instance], error) {
	return pageOf(l.instances, query.Paging)
}

func (l lists) Trail(_ context.Context, id string, paging api.Paging) (api.Page[api.Visit], error) {
	if l.trails[id] == nil {
		return api.Page[api.Visit]{}, api.NotFound
	}
	return pageOf(l.trails[id], paging)
}

func exported(t *testing.T, service api.Service, format string) string {
	var out strings.Builder
	enginetest.OK(t, Export(t.Context(), service, format, &out))
	return out.String()
}

func TestLinesKeepNumbersAndOrder(t *testing.T) {
	got := exported(t,
		lists{events: []api.Event{{ID: "a", Data: []byte(`{"n":9223372036854775807}`)}, {ID: "b", Data: []byte(`{}`)}}},
		"jsonl")
	if rows := strings.Split(got, "\n"); len(rows) != 3 || !strings.Contains(rows[0], "9223372036854775807") ||
		!strings.HasPrefix(rows[1], `{"id":"b"`) {
		t.Fatal(got)
	}
}

func TestNoCellIsAFormula(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@a": "'@a", "\t1": "'\t1", " =1": "' =1", "＝1": "'＝1",
		"a,\"b\"\n=c": "a,\"b\"\n=c", "": "",
	} {
		data, _ := json.Marshal(map[string]string{"comment": text})
		table := exported(t, lists{events: []api.Event{{Actor: text, Data: data}}}, "csv")
		rows, err := csv.NewReader(strings.NewReader(table)).ReadAll()
		enginetest.OK(t, err)
		for _, column := range []string{"comment", "actor"} {
			if got := rows[1][slices.Index(rows[0], column)]; got != want {
				t.Errorf("%s %q became %q", column, text, got)
			}
		}
	}
}

func TestASpreadsheetIsToldThatTheCSVIsUTF8(t *testing.T) {
	if got := exported(t, lists{events: []api.Event{{}}}, "csv"); !strings.HasPrefix(got, "\xef\xbb\xbfid,") {
		t.Fatalf("%q", got)
	}
}

func TestXESHasATraceForEachInstanceInOrderOfTime(t *testing.T) {
	at := func(second int64) *time.Time { return new(time.Unix(second, 0).UTC()) }
	var log struct {
		Traces []xesTrace `xml:"trace"`
	}
	enginetest.OK(t, xml.Unmarshal([]byte(exported(t, lists{
		instances: []api.Instance{{ID: "deleted"}, {ID: "i", BusinessKey: "\x00\"<"}},
		trails: map[string][]api.Visit{"i": {
			{
				Node: "a", Name: "<b>&", LeftAt: at(9),
				WorkItems: []api.WorkItem{{By: "ana", ClosedAt: at(9)}, {By: "bo", ClosedAt: at(2)}, {}},
			},
			{Node: "b", LeftAt: at(5), Outcome: "cancelled"},
			{Node: "c", EnteredAt: *at(9)},
		}},
	}, "xes")), &log))
	var got []string
	for _, e := range log.Traces[0].Events {
		got = append(got, e.Strings[0].Value+" "+e.Strings[1].Value+" "+e.Strings[len(e.Strings)-1].Value)
	}
	want := []string{"<b>& complete bo", "b ate_abort b", "<b>& complete ana", "c start c"}
	if len(log.Traces) != 1 || !slices.Equal(got, want) {
		t.Fatalf("%d traces, with %q", len(log.Traces), got)
	}
}

func TestAnUnknownFormatIsRefused(t *testing.T) {
	if err := Export(t.Context(), lists{}, "pdf", nil); !errors.Is(err, api.UnknownFormat) {
		t.Fatal(err)
	}
}
