package record_test

import (
	"testing"

	"github.com/flowledger/flowledger/internal/stores/log/logtest"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

func TestEveryCutOfAStoredAppendIsDamage(t *testing.T) {
	stored := record.Encode(nil, logtest.Batch("t/instance/a", 4, 3))
	for n := range stored {
		if list, err := record.Decode(nil, stored[:n], 9); err == nil {
			t.Fatalf("%d of %d bytes read as %d events", n, len(stored), len(list))
		}
	}
}

func FuzzWhatDecodesSurvivesEncoding(f *testing.F) {
	f.Add(record.Encode(nil, logtest.Batch("t/instance/a", 4, 3)))
	f.Fuzz(func(t *testing.T, stored []byte) {
		list, err := record.Decode(nil, stored, 1000)
		if err != nil {
			return
		}
		again, err := record.Decode(nil, record.Encode(nil, list), 1000)
		if err != nil {
			t.Fatal(err)
		}
		logtest.Same(t, again, list)
	})
}
