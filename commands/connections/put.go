package connections

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/flowledger/flowledger/aggregates/connection"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

const maxHeaders, maxHeaderBytes = 32, 16 << 10

// ownHeaders are those that the server sets itself.
var ownHeaders = []string{
	"Accept-Encoding", "Connection", "Content-Length", "Host", idempotencyKey, "Te", "Trailer", "Transfer-Encoding",
	"Upgrade",
}

// PutConnection creates or replaces a connection.
func (h Handler) PutConnection(ctx context.Context, id string, put api.PutConnection) (api.Connection, error) {
	if err := h.Caller.Require(api.RoleAdmin, "change connections"); err != nil {
		return api.Connection{}, err
	}
	if err := h.Store.Outbound.CheckURL(put.URL); err != nil {
		return api.Connection{}, err
	}
	sealed, err := h.seal(id, put.Headers)
	if err != nil {
		return api.Connection{}, err
	}
	put.Headers = sealed
	saved, err := h.Store.Connections.Record(ctx, h.Caller, id, func(state *connection.State) ([]events.Fact, error) {
		return state.Save(put)
	})
	if err != nil {
		return api.Connection{}, err
	}
	return saved.State.Present(), nil
}

// seal gives the headers under their canonical names, with sealed values. An empty value stays empty.
func (h Handler) seal(id string, headers map[string]string) (map[string]string, error) {
	if len(headers) > maxHeaders {
		return nil, connection.HeaderFault("there are %d headers; a connection may have %d", len(headers), maxHeaders)
	}
	sealed := map[string]string{}
	for _, written := range slices.Sorted(maps.Keys(headers)) {
		name, value := http.CanonicalHeaderKey(written), strings.TrimSpace(headers[written])
		if _, twice := sealed[name]; twice {
			return nil, connection.HeaderFault("the header %q is there twice; keep one", name)
		}
		err := checkHeader(name, value)
		if err == nil && value != "" {
			value, err = h.Store.Secrets.Seal(events.KindConnection.Stream(h.Caller.Tenant, id), value)
		}
		if err != nil {
			return nil, err
		}
		sealed[name] = value
	}
	return sealed, nil
}

// checkHeader quotes no value, nor a name that is wrong, which may be a whole line with its value.
func checkHeader(name, value string) error {
	switch {
	case !httpguts.ValidHeaderFieldName(name) || len(name) > 128:
		return connection.HeaderFault("a header's name is not valid; write one like X-Api-Key, with no space or colon")
	case slices.Contains(ownHeaders, name):
		return connection.HeaderFault("the server sets the header %q itself; leave it out", name)
	case !httpguts.ValidHeaderFieldValue(value) || len(value) > maxHeaderBytes:
		return connection.HeaderFault("the value of the header %q must be one line of at most %d KiB", name,
			maxHeaderBytes>>10)
	}
	return nil
}
