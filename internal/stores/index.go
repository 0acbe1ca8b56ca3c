package stores

import (
	"context"
	"errors"
	"log/slog"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/flowledger/flowledger/internal/stores/sqlindex"
	"github.com/flowledger/flowledger/projections/index"
)

var indexes = map[string]store[index.Store]{
	"postgres":   {"PostgreSQL", openPostgresIndex},
	"postgresql": {"PostgreSQL", openPostgresIndex},
}

func openPostgresIndex(ctx context.Context, url string, _ *slog.Logger) (index.Store, error) {
	return sqlindex.OpenPostgres(ctx, url)
}

// Embedded is the URL of the index in the data folder, for a log that would otherwise hold it.
const Embedded = "sqlite:"

// IndexURL is where the index goes if no URL says: beside a log in PostgreSQL or in memory, and else in the data
// folder if there is one.
func IndexURL(url, logURL, dataDir string) string {
	scheme, _, _ := strings.Cut(logURL, "://")
	_, holdsIndex := indexes[scheme]
	switch {
	case url != "":
		return url
	case holdsIndex:
		return logURL
	case dataDir == "" || logURL == Memory:
		return Memory
	}
	return Embedded
}

// OpenIndex opens the index at a URL that [IndexURL] gave. The embedded one is in dataDir/index.
func OpenIndex(ctx context.Context, url, dataDir string, logger *slog.Logger) (index.Store, error) {
	if url == Embedded && dataDir == "" {
		return nil, errors.New("cannot open the embedded index without a data folder")
	}
	if url == Embedded {
		url = ""
	}
	return open(ctx, "index", url, dataDir, logger, indexes, func(dir string, inMemory vfs.FS) (index.Store, error) {
		if inMemory != nil {
			return sqlindex.OpenMemory(ctx)
		}
		return sqlindex.OpenSQLite(ctx, dir, logger)
	})
}
