package definitions

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/flowledger/flowledger/api"
)

// Source is a version's file as uploaded, or its model if it had none.
func (h Handler) Source(ctx context.Context, id string, which api.Selector) (api.File, error) {
	_, version, err := h.selectVersion(ctx, id, which)
	if err != nil {
		return api.File{}, err
	}
	if version.Source != "" {
		source, err := h.Store.ReadFile(ctx, h.Caller.Tenant, version.Source)
		return api.File{Source: source, Format: version.Format}, err
	}
	m, err := h.Checker.ModelOf(ctx, version)
	if err != nil {
		return api.File{}, err
	}
	var indented bytes.Buffer
	encoder := json.NewEncoder(&indented)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(m)
	return api.File{Source: indented.Bytes(), Format: "json"}, err
}
