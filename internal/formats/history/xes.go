package history

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/paging"
)

const xesHeader = xml.Header + `<log xes.version="1849-2016" xes.features="" xmlns="http://www.xes-standard.org/">
<extension name="Concept" prefix="concept" uri="http://www.xes-standard.org/concept.xesext"/>
<extension name="Time" prefix="time" uri="http://www.xes-standard.org/time.xesext"/>
<extension name="Organizational" prefix="org" uri="http://www.xes-standard.org/org.xesext"/>
<extension name="Lifecycle" prefix="lifecycle" uri="http://www.xes-standard.org/lifecycle.xesext"/>
<classifier name="Activity" keys="concept:name"/>
`

type xesAttribute struct {
	Key   string `xml:"key,attr"`
	Value string `xml:"value,attr"`
}

type xesTrace struct {
	XMLName xml.Name       `xml:"trace"`
	Strings []xesAttribute `xml:"string"`
	Events  []xesEvent     `xml:"event"`
}

type xesEvent struct {
	Strings []xesAttribute `xml:"string"`
	Dates   []xesAttribute `xml:"date"`
	at      time.Time
}

// exportXES writes a trace for each instance, holding one in memory at a time.
func exportXES(ctx context.Context, service api.Service, w io.Writer) error {
	if _, err := io.WriteString(w, xesHeader); err != nil {
		return err
	}
	traces := xml.NewEncoder(w)
	traces.Indent("", " ")
	err := paging.Each(func(part api.Paging) (api.Page[api.Instance], error) {
		return service.Instances(ctx, api.InstanceQuery{Paging: part})
	}, func(instance api.Instance) error {
		trace, err := traceOf(ctx, service, instance)
		if errors.Is(err, api.NotFound) {
			return nil // It was deleted after it was listed.
		} else if err != nil {
			return err
		}
		return traces.Encode(trace)
	})
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, "\n</log>\n")
	return err
}

func traceOf(ctx context.Context, service api.Service, instance api.Instance) (xesTrace, error) {
	trace := xesTrace{Strings: present([]xesAttribute{
		{"concept:name", instance.ID}, {"definitionId", instance.DefinitionID}, {"version", strconv.Itoa(instance.Version)},
		{"name", instance.Name}, {"businessKey", instance.BusinessKey}, {"starter", instance.Starter},
		{"parentId", instance.ParentID}, {"status", string(instance.Status)},
	})}
	err := paging.Each(func(part api.Paging) (api.Page[api.Visit], error) {
		return service.Trail(ctx, instance.ID, part)
	}, func(visit api.Visit) error {
		trace.Events = append(trace.Events, eventsOf(visit)...)
		return nil
	})
	slices.SortStableFunc(trace.Events, func(a, b xesEvent) int { return a.at.Compare(b.at) })
	return trace, err
}

// eventsOf gives an event for each person who finished work in a visit, or else one for the visit.
func eventsOf(visit api.Visit) (list []xesEvent) {
	add := func(transition string, from, at time.Time, more ...xesAttribute) {
		list = append(list, xesEvent{
			Strings: present(append([]xesAttribute{
				{"concept:name", cmp.Or(visit.Name, visit.Node)}, {"lifecycle:transition", transition},
				{"node", visit.Node}, {"nodeType", string(visit.Type)},
			}, more...)),
			Dates: []xesAttribute{{"time:timestamp", at.Format(timeLayout)}, {"start_timestamp", from.Format(timeLayout)}},
			at:    at,
		})
	}
	for _, item := range visit.WorkItems {
		if item.By != "" && item.ClosedAt != nil {
			add("complete", item.CreatedAt, *item.ClosedAt,
				xesAttribute{
					"org:resource", item.By,
				},
				xesAttribute{"outcome", string(item.Outcome)}, xesAttribute{"comment", item.Comment})
		}
	}
	switch {
	case list != nil:
	case visit.LeftAt == nil:
		add("start", visit.EnteredAt, visit.EnteredAt)
	case visit.Outcome == "cancelled":
		add("ate_abort", visit.EnteredAt, *visit.LeftAt)
	default:
		add("complete", visit.EnteredAt, *visit.LeftAt, xesAttribute{"outcome", string(visit.Outcome)})
	}
	return list
}

func present(attributes []xesAttribute) []xesAttribute {
	return slices.DeleteFunc(attributes, func(a xesAttribute) bool { return a.Value == "" })
}
