package index

import (
	"context"
)

// Granted gives the ids of the definitions that name the caller among their editors, and among their viewers.
func (v View) Granted(ctx context.Context) (edited, viewed []string, err error) {
	_, err = read(ctx, v, func(s session) (struct{}, error) {
		edited, viewed = nil, nil
		var name string
		var edits int64
		statement := build("SELECT DISTINCT definition, edits FROM {grants} WHERE who IN (?) ORDER BY definition", s.mine())
		return struct{}{}, s.query(statement, []any{&name, &edits}, func() error {
			if edits == 1 {
				edited = append(edited, idOf(name))
			} else {
				viewed = append(viewed, idOf(name))
			}
			return nil
		})
	})
	return edited, viewed, err
}
