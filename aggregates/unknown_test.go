package aggregates_test

import (
	"errors"
	"testing"
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/aggregates/addressees"
	"github.com/flowledger/flowledger/aggregates/calendar"
	"github.com/flowledger/flowledger/aggregates/connection"
	"github.com/flowledger/flowledger/aggregates/decisiontable"
	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/delegations"
	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/hold"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/outboxorders"
	"github.com/flowledger/flowledger/aggregates/packages"
	"github.com/flowledger/flowledger/aggregates/parked"
	"github.com/flowledger/flowledger/aggregates/retention"
	"github.com/flowledger/flowledger/aggregates/upload"
	"github.com/flowledger/flowledger/aggregates/webhooks"
	"github.com/flowledger/flowledger/events"
)

type aggregate interface {
	Apply(fact events.Fact, at time.Time, actor string) error
}

// all makes each aggregate, in a state to which any of its facts can be applied.
var all = map[events.Kind]func() aggregate{
	events.KindDefinition:    func() aggregate { return &definition.State{Versions: []*definition.Version{{}}} },
	events.KindInstance:      func() aggregate { return instance.New("i") },
	events.KindPackage:       func() aggregate { return packages.New("p") },
	events.KindParked:        func() aggregate { return parked.New("w") },
	events.KindAddressees:    func() aggregate { return addressees.New("m") },
	events.KindDepartment:    func() aggregate { return directory.NewDepartment("d") },
	events.KindGroup:         func() aggregate { return directory.NewGroup("g") },
	events.KindCalendar:      func() aggregate { return calendar.New("c") },
	events.KindConnection:    func() aggregate { return connection.New("c") },
	events.KindDecisionTable: func() aggregate { return decisiontable.New("t") },
	events.KindDelegations:   func() aggregate { return delegations.New("u") },
	events.KindFile:          func() aggregate { return upload.New("f") },
	events.KindWebhooks:      func() aggregate { return webhooks.New("all") },
	events.KindOutbox:        func() aggregate { return outboxorders.New("q") },
	events.KindHold:          func() aggregate { return hold.New("i") },
	events.KindRetention:     func() aggregate { return retention.New("d") },
	events.KindToken:         func() aggregate { return directory.NewToken("t") },
	events.KindUser:          func() aggregate { return directory.NewUser("u") },
}

// contentPart is the one type that belongs to no aggregate: a file is read whole, and has no state.
const contentPart = "ContentStored"

func TestEveryEventTypeIsKnownToExactlyOneAggregate(t *testing.T) {
	for _, name := range events.Types() {
		fact, err := events.Decode(&events.Event{Type: name, Schema: 1, Data: []byte("{}")})
		if err != nil {
			t.Fatal(err)
		}
		var known []events.Kind
		for kind, create := range all {
			var unknown *aggregates.UnknownFactError
			if err := create().Apply(fact, time.Time{}, "ana"); err == nil {
				known = append(known, kind)
			} else if !errors.As(err, &unknown) || unknown.Kind != kind {
				t.Errorf("%s refuses %s with %v", kind, name, err)
			}
		}
		want := 1
		switch name {
		case contentPart:
			want = 0
		case "DataErased": // It follows an erasure into the streams that may tell of what went.
			want = 5
		}
		if len(known) != want {
			t.Errorf("%s is known to %v, want %d aggregate", name, known, want)
		}
	}
}
