package console

import (
	"maps"

	"github.com/flowledger/flowledger/api"
)

// routes are pages by their patterns, for those who have signed in. No GET changes anything.
type routes map[string]func(*visit) error

func allRoutes() routes {
	all := maps.Clone(requestRoutes)
	maps.Copy(all, designRoutes)
	maps.Copy(all, adminRoutes)
	return all
}

// only refuses a page when it is opened, to those who could fill it in and never send it. The command checks for
// itself.
func only(role api.Role, serve func(*visit) error) func(*visit) error {
	return func(v *visit) error {
		if !v.is(role) {
			return api.Forbidden.Errorf("this page needs a role that you do not have; ask an admin")
		}
		return serve(v)
	}
}
