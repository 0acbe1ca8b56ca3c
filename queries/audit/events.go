package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/spelling"
)

func (h Handler) requireAuditor() error { return h.Caller.Require(api.RoleAuditor, "read the log") }

// checkQuery refuses a type that no event has, since an empty answer would pass for proof that nothing happened.
func (h Handler) checkQuery(query api.EventQuery) error {
	if err := h.requireAuditor(); err != nil || query.Type == "" {
		return err
	}
	known := events.Types()
	if slices.Contains(known, query.Type) {
		return nil
	}
	cure := "the types are " + strings.Join(known, ", ")
	if meant := spelling.Nearest(query.Type, known); meant != "" {
		cure = fmt.Sprintf("did you mean %q?", meant)
	}
	refusal := api.InvalidRequest.Errorf("there is no type of event %.60q; %s", query.Type, cure)
	refusal.Field = "type"
	return refusal
}

// Events lists the tenant's events.
func (h Handler) Events(ctx context.Context, query api.EventQuery) (api.Page[api.Event], error) {
	if err := h.checkQuery(query); err != nil {
		return api.Page[api.Event]{}, err
	}
	found, err := h.Views.For(h.Caller).Journal().Events(ctx, query)
	if err != nil {
		return api.Page[api.Event]{}, err
	}
	shown, err := h.Gate.Events(ctx, found.Items)
	return api.Page[api.Event]{Items: shown, Next: found.Next}, err
}
