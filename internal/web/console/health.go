package console

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/api"
)

type healthPage struct {
	frame
	api.Health
	// Work is a page of what is parked. It is nil if the read models cannot say.
	Work *api.Page[parkedRow]
	// Cursor is that page's.
	Cursor string
}

func (v *visit) showHealth() error {
	health, err := v.session.Health(v.ctx)
	if err != nil {
		return err
	}
	p := healthPage{frame: frame{template: "health", Title: v.t("Health"), Section: "/health"}, Health: health}
	v.reportFailedRetries()
	p.Cursor = v.paging().Cursor
	// This page tells why the read models are behind, so it must not wait for them.
	ctx, cancel := context.WithTimeout(v.ctx, 2*time.Second)
	defer cancel()
	parked, err := v.session.Parked(ctx, v.paging())
	if api.CodeOf(err) == api.InvalidRequest {
		return err
	}
	if err == nil {
		p.Work = &api.Page[parkedRow]{Next: parked.Next}
		for _, work := range parked.Items {
			p.Work.Items = append(p.Work.Items, v.parkedRowOf(ctx, work))
		}
	}
	return v.show(p)
}
