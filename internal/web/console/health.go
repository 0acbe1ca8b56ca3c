package console

import "github.com/flowledger/flowledger/api"

type healthPage struct {
	frame
	api.Health
}

func (v *visit) showHealth() error {
	health, err := v.session.Health(v.ctx)
	if err != nil {
		return err
	}
	return v.show(healthPage{frame{template: "health", Title: v.t("Health"), Section: "/health"}, health})
}
