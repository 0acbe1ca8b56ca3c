package directory

import (
	"strings"
	"testing"

	"github.com/flowledger/flowledger/aggregates/values"
)

func FuzzAStaffListGivesNoPasswordOrRole(f *testing.F) {
	f.Add("Staff\nID|Name|groups|disabled|grade|password|roles\nlin|Lin Wei|a;b|yes|7|secret|admin\nTotal")
	f.Fuzz(func(t *testing.T, sheet string) {
		var rows []values.Row
		for i, line := range strings.Split(sheet, "\n") {
			if cells := values.SplitList(strings.ReplaceAll(line, ";", " ")); len(cells) > 0 {
				rows = append(rows, values.Row{Number: i + 1, Cells: cells})
			}
		}
		list, err := NewStaffList(rows)
		if err != nil {
			return
		}
		for _, row := range list.Rows {
			patch, _ := list.Patch(row, &Person{}, "")
			for name := range patch.Attributes {
				if strings.EqualFold(name, "password") || strings.EqualFold(name, "roles") {
					t.Errorf("row %d gives the attribute %s", row.Number, name)
				}
			}
			if patch.Password != "" || patch.Roles != nil {
				t.Errorf("row %d gives %+v", row.Number, patch)
			}
		}
	})
}
