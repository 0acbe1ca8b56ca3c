package instance

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// The most comments that an instance, and files that a comment, may have.
const (
	MaxComments     = 1000
	MaxCommentFiles = 20
)

// AddComment adds a remark, also to an instance that has ended. Whether the caller may read it is not checked here.
type AddComment api.NewComment

type comment struct {
	*events.CommentAdded
	actor string
	at    time.Time
}

func (c AddComment) decide(d *decision) error {
	switch {
	case strings.TrimSpace(c.Text) == "" && len(c.Files) == 0:
		return api.InvalidRequest.Errorf("the comment is empty; give it a text or a file")
	case len(c.Files) > MaxCommentFiles:
		return api.TooLarge.Errorf("the comment has %d files, and may have %d; spread them over several", len(c.Files),
			MaxCommentFiles)
	case len(d.comments) >= MaxComments:
		return api.TooLarge.Errorf("instance %q has %d comments, which is the most that one may have", d.ID, MaxComments)
	}
	added, f := &events.CommentAdded{Text: c.Text}, d.fillerAt(0)
	for _, id := range values.Union(nil, c.Files) {
		file, found := f.File(id)
		if !found {
			f.faults = append(f.faults, nounedFault{Fault: api.FieldError{
				Field: "files", Code: api.FaultUnknown,
				Message: fmt.Sprintf("names %.80q, which you have not uploaded, or which has expired; upload it again", id),
			}})
		}
		added.Files = append(added.Files, file)
	}
	if err := f.refusal(); err != nil {
		return err
	}
	d.payload += values.Size(c.Text)
	d.record(added)
	return nil
}

// CommentCount is how many comments it has.
func (s *State) CommentCount() int { return len(s.comments) }

// LastCommentOf is the place of someone's latest comment with a text, or -1.
func (s *State) LastCommentOf(actor, text string) int {
	for i, c := range slices.Backward(s.comments) {
		if c.actor == actor && c.Text == text {
			return i
		}
	}
	return -1
}

// Comments gives some of them, oldest first.
func (s *State) Comments(from, limit int) []api.Comment {
	page := []api.Comment{}
	for i := from; i < len(s.comments) && len(page) < limit; i++ {
		c := s.comments[i]
		shown := api.Comment{ID: strconv.Itoa(i + 1), Actor: c.actor, At: c.at, Text: c.Text, Files: []api.Attachment{}}
		for _, file := range c.Files {
			shown.Files = append(shown.Files, api.Attachment(file))
		}
		page = append(page, shown)
	}
	return page
}
