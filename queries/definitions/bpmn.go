package definitions

import (
	"context"

	"github.com/flowledger/flowledger/api"
)

// BPMN writes a version as a BPMN 2.0 file.
func (h Handler) BPMN(ctx context.Context, id string, which api.Selector) (api.BPMN, error) {
	_, version, err := h.selectVersion(ctx, id, which)
	if err != nil {
		return api.BPMN{}, err
	}
	m, err := h.Checker.ModelOf(ctx, version)
	if err != nil {
		return api.BPMN{}, err
	}
	return h.WriteBPMN(m)
}
