package audit

import (
	"bytes"
	"slices"
	"testing"

	"github.com/flowledger/flowledger/internal/stores/log/esdb/esdbtest"
	"github.com/flowledger/flowledger/internal/stores/log/logtest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func TestALogMovesThroughEveryStoreUnchanged(t *testing.T) {
	h := awkward()
	log := h.log(t)
	seal, first := sealOf(t, log), backupOf(t, log)
	for _, url := range []string{"", testservers.Postgres(t).URL, esdbtest.Start(t).URL, ""} {
		next := openLog(t, url)
		must(t, Restore(t.Context(), bytes.NewReader(backupOf(t, log)), next, FileStores{}, nil))
		log = next
		logtest.Same(t, logtest.All(t, log), slices.Concat(h...))
		if verdict, err := Verify(t.Context(), log, seal); !verdict.OK {
			t.Fatalf("at %q: %+v, %v", url, verdict, err)
		}
		if !bytes.Equal(backupOf(t, log), first) {
			t.Fatalf("at %q the backup differs", url)
		}
	}
}
