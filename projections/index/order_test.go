package index

import (
	"encoding/base64"
	"testing"
)

func FuzzACursorFitsItsOrderOrIsRefused(f *testing.F) {
	f.Add([]byte(`{"s":"dueAt","p":1,"k":"AQ==","n":[7]}`))
	by := order{name: "dueAt", stretches: []stretch{{numbers: []literal{"a", "b"}}, {numbers: []literal{"b"}}}}
	f.Fuzz(func(t *testing.T, inside []byte) {
		at, err := by.parse(base64.RawURLEncoding.EncodeToString(inside))
		if err == nil && len(inside) > 0 && len(at.Numbers) != len(by.stretches[at.Stretch].numbers) {
			t.Errorf("%+v is taken", at)
		}
	})
}
