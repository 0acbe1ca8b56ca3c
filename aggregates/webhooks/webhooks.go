// Package webhooks holds the rules of a tenant's webhooks. One stream has them all, so that one read says who wants a
// notice.
package webhooks

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

const (
	// StreamID is the id of each tenant's one stream.
	StreamID = "all"
	// Channel is the name of webhooks in the outbox.
	Channel = "webhook"
	// SecretPrefix stands before the Base64 of a signing key.
	SecretPrefix = "whsec_"
	// MaxWebhooks bounds those of a tenant.
	MaxWebhooks = 100
)

// Stream is that of a tenant's webhooks, for which their secrets are sealed.
func Stream(tenant string) events.Stream { return events.KindWebhooks.Stream(tenant, StreamID) }

// Queue names a webhook's deliveries in the outbox.
func Queue(saved *events.WebhookSaved) string { return Channel + "-" + strconv.Itoa(saved.Number) }

// State is a tenant's webhooks.
type State struct {
	// All is sorted by id.
	All []Webhook
	// made counts the webhooks that there have been, and changes the events.
	made, changes int
}

// Webhook is one as it was last saved.
type Webhook struct {
	*events.WebhookSaved
	ETag string
}

// New is the state of a tenant that has never had one.
func New(string) *State { return &State{} }

// Clone is a copy to which facts can be applied.
func (s *State) Clone() *State {
	clone := *s
	clone.All = slices.Clone(s.All)
	return &clone
}

// Weight is roughly the memory that the state takes, in bytes.
func (s *State) Weight() int { return 256 + 4096*len(s.All) }

func (s *State) search(id string) (int, bool) {
	return slices.BinarySearchFunc(s.All, id, func(w Webhook, id string) int { return strings.Compare(w.ID, id) })
}

// Apply folds one fact into the state. It fails only for a fact that is not about a webhook.
func (s *State) Apply(fact events.Fact, _ time.Time, _ string) error {
	switch f := fact.(type) {
	case *events.WebhookSaved:
		s.remove(f.ID)
		i, _ := s.search(f.ID)
		s.All = slices.Insert(s.All, i, Webhook{f, strconv.Itoa(s.changes + 1)})
		s.made = max(s.made, f.Number)
	case *events.WebhookDeleted:
		s.remove(f.ID)
	default:
		return &aggregates.UnknownFactError{Kind: events.KindWebhooks, ID: StreamID, Fact: fact}
	}
	s.changes++
	return nil
}

func (s *State) remove(id string) {
	s.All = slices.DeleteFunc(s.All, func(w Webhook) bool { return w.ID == id })
}

// Find gives a webhook, or refuses.
func (s *State) Find(id string) (Webhook, error) {
	i, found := s.search(id)
	if !found {
		return Webhook{}, api.NotFound.Errorf("there is no webhook %q", id)
	}
	return s.All[i], nil
}

// Save creates or replaces a webhook that Check has let through, and gives it its number. Saving the same changes
// nothing.
func (s *State) Save(saved events.WebhookSaved, ifMatch string) ([]events.Fact, error) {
	current, missing := s.Find(saved.ID)
	if missing != nil {
		current = Webhook{&events.WebhookSaved{Number: s.made + 1}, aggregates.NoETag}
	}
	switch {
	case ifMatch == aggregates.NoETag && missing == nil:
		return nil, api.Stale.Errorf("there is a webhook %q already; choose another id", saved.ID)
	case !aggregates.Matches(ifMatch, current.ETag, missing == nil):
		return nil, api.Stale.Errorf("webhook %q has changed since it was read; read it again, and make the change to that",
			saved.ID)
	case missing != nil && len(s.All) >= MaxWebhooks:
		return nil, api.InvalidRequest.Errorf("there are %d webhooks already; delete one first", len(s.All))
	}
	saved.Number = current.Number
	if reflect.DeepEqual(&saved, current.WebhookSaved) {
		return nil, nil
	}
	return []events.Fact{&saved}, nil
}

// Wants reports whether a webhook is to be told of a notice.
func Wants(saved *events.WebhookSaved, n *api.Notice) bool {
	return (len(saved.Types) == 0 || slices.Contains(saved.Types, string(n.Type))) &&
		(len(saved.DefinitionIDs) == 0 || slices.Contains(saved.DefinitionIDs, n.Data.DefinitionID))
}
