// Package upload holds the rules of an uploaded file: who may attach it, and when it is removed. Attaching and
// removing are appends to the same stream, so on any number of nodes only one of them comes first.
package upload

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Lifetime is how long an upload waits for an instance to take it.
const Lifetime = 24 * time.Hour

// MaxNameLength is the most characters that a file's name may have.
const MaxNameLength = 255

// State is one upload.
type State struct {
	api.Attachment
	Uploader string
	// Instances are those that it was attached to.
	Instances []string
	// Expires is when it is removed unless an instance has taken it. It is zero once that has been decided.
	Expires time.Time
	// Stored is true from the end of the upload until the removal.
	Stored bool
}

// New is an upload before its first event.
func New(id string) *State { return &State{Attachment: api.Attachment{ID: id}} }

// Clone is a copy to which facts can be applied.
func (s *State) Clone() *State {
	clone := *s
	clone.Instances = slices.Clip(s.Instances)
	return &clone
}

// Weight is roughly the memory that the state takes, in bytes.
func (s *State) Weight() int { return 512 + len(s.Name) + 64*len(s.Instances) }

// Apply folds one fact into the state.
func (s *State) Apply(fact events.Fact, at time.Time, actor string) error {
	switch f := fact.(type) {
	case *events.UploadBegun:
		s.Uploader, s.Expires = actor, at.Add(Lifetime)
	case *events.FileUploaded:
		s.Name, s.Size, s.SHA256 = f.Name, f.Size, f.SHA256
		s.Stored, s.Expires = true, at.Add(Lifetime)
	case *events.FileAttached:
		if !slices.Contains(s.Instances, f.InstanceID) {
			s.Instances = append(s.Instances, f.InstanceID)
		}
		// The instance's own append is yet to come, and must have time to.
		if !s.Expires.IsZero() {
			s.Expires = at.Add(Lifetime)
		}
	case *events.FileKept:
		s.Expires = time.Time{}
	case *events.FileRemoved:
		s.Stored, s.Expires = false, time.Time{}
	case *events.DataErased, *events.Erased:
		*s = *New(s.ID)
	default:
		return &aggregates.UnknownFactError{Kind: events.KindFile, ID: s.ID, Fact: fact}
	}
	return nil
}

// CheckName refuses what cannot be shown as a file's name. A name is never used as a path.
func CheckName(name string) error {
	switch length := utf8.RuneCountInString(name); {
	case strings.TrimSpace(name) == "":
		return api.InvalidRequest.Errorf("the file has no name; give it one")
	case length > MaxNameLength:
		return api.InvalidRequest.Errorf("the file's name has %d characters; shorten it to %d", length, MaxNameLength)
	case !utf8.ValidString(name):
		return api.InvalidRequest.Errorf("the file's name %q is not valid UTF-8; send it in that encoding", name)
	case strings.ContainsFunc(name, unicode.IsControl):
		return api.InvalidRequest.Errorf("the file's name %q holds a control character; leave that out", name)
	}
	return nil
}

// Finish records that all of the file is stored.
func (s *State) Finish(file api.Attachment) ([]events.Fact, error) {
	if s.Expires.IsZero() {
		return nil, api.WrongState.Errorf("the upload took more than a day; send the file again")
	}
	return []events.Fact{&events.FileUploaded{Name: file.Name, Size: file.Size, SHA256: file.SHA256}}, nil
}

// BelongsTo reports whether a person may attach the file.
func (s *State) BelongsTo(user string) bool { return s.Stored && s.Uploader == user }

// Attach announces that an instance is about to take the file.
func (s *State) Attach(user, instanceID string) ([]events.Fact, error) {
	if !s.BelongsTo(user) {
		return nil, api.InvalidInput.Errorf("the upload %q is no longer there; upload the file again", s.ID)
	}
	return []events.Fact{&events.FileAttached{InstanceID: instanceID}}, nil
}

// IsDue reports whether the time has come to keep or remove the file.
func (s *State) IsDue(now time.Time) bool { return !s.Expires.IsZero() && !now.Before(s.Expires) }

// Expire decides for good about an upload that is due. Taken means that one of its instances holds or held it.
func (s *State) Expire(taken bool) []events.Fact {
	if taken {
		return []events.Fact{&events.FileKept{}}
	}
	return []events.Fact{&events.FileRemoved{}}
}

// NotFound is the refusal for a file that is not there, or not for the caller.
func NotFound(id string) error { return api.NotFound.Errorf("there is no file %.80q", id) }
