package stores

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/flowledger/flowledger/internal/core/blobs"
	"github.com/flowledger/flowledger/internal/stores/files"
)

// OpenFiles opens the file store at a folder or an s3:// URL. With neither, the files are where the log is: in
// dataDir/files, or in memory. A shared log then has no file store, and the result is nil.
func OpenFiles(ctx context.Context, place, logURL, dataDir string) (blobs.Store, error) {
	switch {
	case place == Memory, place == "" && logURL == Memory:
		return files.NewFolder(vfs.NewMem(), "/files"), nil
	case place == "" && logURL == "":
		return files.NewFolder(vfs.Default, filepath.Join(dataDir, "files")), nil
	case place == "":
		return nil, nil
	case strings.HasPrefix(place, "s3://"):
		store, err := openS3(ctx, place, dataDir)
		if err != nil {
			return nil, fmt.Errorf("cannot open the S3 file store: %w", err)
		}
		return store, nil
	case strings.Contains(place, "://"):
		return nil, errors.New("cannot open the file store: name a folder, or give a URL that begins with s3://")
	}
	if err := os.MkdirAll(place, 0o700); err != nil {
		return nil, fmt.Errorf("cannot open the folder of files: %w", err)
	}
	return files.NewFolder(vfs.Default, filepath.Clean(place)), nil
}

func openS3(ctx context.Context, url, dataDir string) (*files.S3, error) {
	url, err := settleCredentials(url)
	if err != nil {
		return nil, err
	}
	spool := ""
	if dataDir != "" {
		spool = filepath.Join(dataDir, "spool")
	}
	return files.OpenS3(ctx, url, spool)
}
