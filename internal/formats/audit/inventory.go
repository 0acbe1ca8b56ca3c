package audit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/upload"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/blobs"
)

// Inventory gathers, from a log's events, the files that belong to it. The zero Inventory is ready to use.
type Inventory struct {
	uploads map[events.Stream]*upload.State
	// line is the part of a backup's line that has been written so far.
	line []byte
}

// StoredFile is one file that a log has.
type StoredFile struct {
	api.Attachment
	Tenant string
	// expires is zero if it was attached.
	expires time.Time
}

// HasExpired reports whether nothing took the file within its day, so that it may be removed at any moment.
func (f StoredFile) HasExpired(now time.Time) bool {
	return !f.expires.IsZero() && !now.Before(f.expires)
}

// Key is where its bytes are.
func (f StoredFile) Key() blobs.Key { return blobs.KeyOf(f.Tenant, f.ID) }

func (f StoredFile) String() string { return fmt.Sprintf("the file %s (%q)", f.Key(), f.Name) }

// Observe takes the next event. It passes over one that it cannot read, which is for the chains to report.
func (inv *Inventory) Observe(e *events.Event) {
	_, kind, id := e.Stream.Parts()
	if kind != events.KindFile {
		return
	}
	fact, err := events.Decode(e)
	if err != nil {
		return
	}
	switch fact.(type) {
	case *events.FileRemoved, *events.DataErased:
		delete(inv.uploads, e.Stream)
		return
	}
	if inv.uploads == nil {
		inv.uploads = map[events.Stream]*upload.State{}
	}
	if inv.uploads[e.Stream] == nil {
		inv.uploads[e.Stream] = upload.New(id)
	}
	_ = inv.uploads[e.Stream].Apply(fact, e.At, e.Actor)
}

// Write observes the events of a backup as it passes. It decodes only the lines that may be about files.
func (inv *Inventory) Write(text []byte) (int, error) {
	for part := range bytes.Lines(text) {
		inv.line = append(inv.line, part...)
		if !bytes.HasSuffix(part, []byte("\n")) {
			break
		}
		if bytes.Contains(inv.line, []byte("/"+events.KindFile+"/")) {
			var l line
			if err := json.Unmarshal(inv.line, &l); err != nil {
				return 0, err
			}
			inv.Observe(new(l.event()))
		}
		inv.line = inv.line[:0]
	}
	return len(text), nil
}

// Files lists those whose upload was finished, and that have not been removed.
func (inv *Inventory) Files() []StoredFile {
	var files []StoredFile
	for _, stream := range slices.Sorted(maps.Keys(inv.uploads)) {
		if state := inv.uploads[stream]; state.Stored {
			file := StoredFile{Attachment: state.Attachment, Tenant: stream.Tenant()}
			if len(state.Instances) == 0 {
				file.expires = state.Expires
			}
			files = append(files, file)
		}
	}
	return files
}
