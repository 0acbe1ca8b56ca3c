package audit

import (
	"context"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
)

// WhatIfOwn is WhatIf on the latest version, for one who may edit the definition. Unless they may read its instances,
// each divergence is empty, so that only the counts are left.
func (h Handler) WhatIfOwn(ctx context.Context, id string) (api.WhatIfReport, error) {
	if h.Caller.ReadsAll() {
		return h.WhatIf(ctx, id, api.WhatIf{})
	}
	if err := h.Checker.RequireEditor(ctx, id, "try a what-if, which reads instances"); err != nil {
		return api.WhatIfReport{}, err
	}
	views, err := h.Gate.IsViewer(ctx, id)
	if err != nil {
		return api.WhatIfReport{}, err
	}
	reader := access.System(h.Caller.Tenant, "")
	reader.Carried = h.Caller.Carried
	h.Caller, h.Gate.Caller = reader, reader
	report, err := h.WhatIf(ctx, id, api.WhatIf{})
	for i := range report.Diverged {
		report.Diverged[i].Reason = "" // It may quote a value that a viewer does not see.
		if !views {
			report.Diverged[i] = api.Divergence{}
		}
	}
	return report, err
}
