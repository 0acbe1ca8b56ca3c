package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/google/uuid"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/internal/core/blobs"
	"github.com/flowledger/flowledger/internal/formats/audit"
	"github.com/flowledger/flowledger/internal/stores/files"
)

// filesOf is the folder that holds the files of a backup.
func filesOf(backup string) string { return backup + ".files" }

func storeOf(backup string) blobs.Store { return files.NewFolder(vfs.Default, filesOf(backup)) }

// copyFiles downloads those of a backup's files that its folder lacks, and counts all that it then has.
func (c *cli) copyFiles(ctx context.Context, wanted []audit.StoredFile, backup string) (int, error) {
	progress, folder, saved := c.progress(), storeOf(backup), 0
	defer progress.clear()
	servers := map[string]*client.Client{}
	for i, file := range wanted {
		progress.report("Backing up file %d of %d", i+1, len(wanted))
		if audit.CheckFile(ctx, file, folder) == nil {
			saved++
			continue
		}
		if servers[file.Tenant] == nil {
			remote := c.remote
			remote.tenant = file.Tenant
			server, err := remote.connect()
			if err != nil {
				return 0, err
			}
			servers[file.Tenant] = server
		}
		err := copyFile(ctx, servers[file.Tenant], file, folder)
		if errors.Is(err, api.NotFound) && file.HasExpired(time.Now()) {
			continue
		}
		if err != nil {
			return 0, fmt.Errorf("cannot back up %s: %w", file, err)
		}
		saved++
	}
	return saved, nil
}

func copyFile(ctx context.Context, server *client.Client, file audit.StoredFile, folder blobs.Store) error {
	download, err := server.OpenStoredFile(ctx, file.ID)
	if err != nil {
		return err
	}
	defer download.Content.Close()
	return folder.Put(ctx, file.Key(), blobs.Checked(download.Content, file.Attachment))
}

// pruneFiles removes the files that only an earlier backup of the same name had. It leaves alone whatever a backup
// would not have written.
func pruneFiles(wanted []audit.StoredFile, backup string) error {
	keys := map[string]bool{}
	for _, file := range wanted {
		keys[string(file.Key())] = true
	}
	present, err := fs.Glob(os.DirFS(filesOf(backup)), "*/??/*")
	if err != nil {
		return err
	}
	for _, key := range present {
		if keys[key] || uuid.Validate(strings.TrimSuffix(path.Base(key), ".part")) != nil {
			continue
		}
		if err := os.Remove(filepath.Join(filesOf(backup), key)); err != nil {
			return err
		}
	}
	return nil
}
