package feed

import (
	"context"
	"sort"

	"github.com/flowledger/flowledger/events"
)

// Cursor is one reader's place in the log.
type Cursor struct {
	feed *Feed
	// after is guarded by the feed's lock against all but its own reader.
	after events.Position
}

// Open makes a cursor, which must be closed.
func (f *Feed) Open(after events.Position) *Cursor {
	cursor := &Cursor{feed: f, after: after}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.cursors[cursor] = struct{}{}
	return cursor
}

// Close lets go of the events kept for the cursor.
func (c *Cursor) Close() {
	c.feed.mu.Lock()
	defer c.feed.mu.Unlock()
	delete(c.feed.cursors, c)
}

// Await waits until there is something to read.
func (c *Cursor) Await(ctx context.Context) error { return c.feed.Await(ctx, c.after+1) }

// Read gives the next batch, which is empty at the head, and moves past it.
func (c *Cursor) Read(ctx context.Context) (Batch, error) {
	if batch, kept := c.readKept(); kept {
		return batch, nil
	}
	return c.readLog(ctx)
}

func (c *Cursor) readKept() (Batch, bool) {
	f := c.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	if c.after < f.oldest {
		return Batch{}, false
	}
	batch := Batch{After: c.after, Through: c.after}
	first := sort.Search(len(f.recent), func(i int) bool { return f.recent[i].end() > c.after })
	count, bytes := 0, 0
	for _, next := range f.recent[first:] {
		if count >= batchEvents || bytes >= batchBytes {
			batch.More = true
			break
		}
		batch.chunks, batch.Through = append(batch.chunks, next.events), next.end()
		count, bytes = count+len(next.events), bytes+next.bytes
	}
	c.after = batch.Through
	return batch, true
}

func (c *Cursor) readLog(ctx context.Context) (Batch, error) {
	batch := Batch{After: c.after, Through: c.after}
	for count, bytes := 0, 0; count < batchEvents && bytes < batchBytes; {
		page, err := c.feed.log.ReadAll(ctx, batch.Through, pageEvents)
		if err != nil {
			return Batch{}, err
		}
		if len(page) == 0 {
			break
		}
		page, err = c.feed.decode(ctx, page)
		if err != nil {
			return Batch{}, err
		}
		batch.chunks, batch.Through = append(batch.chunks, page), page[len(page)-1].Position
		count, bytes = count+len(page), bytes+events.Size(page)
	}
	batch.More = batch.Through < c.feed.Head()
	c.feed.mu.Lock()
	defer c.feed.mu.Unlock()
	c.after = batch.Through
	return batch, nil
}
