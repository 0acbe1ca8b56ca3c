package events

import (
	"errors"
	"reflect"
	"testing"
)

func TestEventsWithTheSameDataKeepTheirOwnTypeAndSchema(t *testing.T) {
	data, step := []byte(`{"visit":2,"node":"a"}`), Step{Visit: 2, Node: "a"}
	want := []Fact{
		&NodeEntered{Step: step}, &NodeEntered{Step: step}, &NodeLeft{Step: step}, &ScopeReopened{step},
		&NodeEntered{Step: step},
	}
	var batch []Event
	for _, fact := range want {
		batch = append(batch, Event{Type: fact.EventType(), Schema: Schema, Data: data})
	}
	decoded, err := DecodeAll(batch)
	if err != nil {
		t.Fatal(err)
	}
	for i, e := range decoded {
		if !reflect.DeepEqual(e.Fact, want[i]) {
			t.Errorf("event %d is %#v, want %#v", i, e.Fact, want[i])
		}
	}

	batch[1].Schema++
	_, err = DecodeAll(batch)
	if _, unknown := errors.AsType[*UnknownError](err); !unknown {
		t.Errorf("a later schema gave %v", err)
	}
}
