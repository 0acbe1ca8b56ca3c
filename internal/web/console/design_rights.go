package console

import "github.com/flowledger/flowledger/api"

// onlyEditors refuses a page to those who may not change the definition in its path. The command checks for itself.
func onlyEditors(serve func(*visit) error) func(*visit) error {
	return func(v *visit) error {
		edits, _, err := v.session.DefinitionRights(v.ctx, v.id())
		if err != nil {
			return err
		}
		if !edits {
			return api.Forbidden.Errorf("only designers and the editors of this workflow may change it; ask an admin")
		}
		return serve(v)
	}
}
