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
		batch = append(batch, Event{Type: fact.EventType(), Schema: 1, Data: data})
	}
	for i, e := range DecodeAll(batch) {
		if !reflect.DeepEqual(e.Fact, want[i]) {
			t.Errorf("event %d is %#v, want %#v", i, e.Fact, want[i])
		}
	}

	batch[1].Schema++
	_, err := Decode(&DecodeAll(batch)[1])
	if _, unknown := errors.AsType[*UnknownError](err); !unknown {
		t.Errorf("a later schema gave %v", err)
	}
}
