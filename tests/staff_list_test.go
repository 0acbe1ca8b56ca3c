package tests_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/model"
)

func importStaff(n Node, text string) api.StaffReport {
	return Must(n.ImportStaff(n.T.Context(), api.StaffList{File: []byte(text)}))
}

func TestAStaffListChangesOnlyWhatItHasColumnsFor(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	Must(n.PutDepartment(ctx, "ops", api.PutDepartment{Name: "Operations"}))
	Must(n.PutUser(ctx, "mia", api.PutUser{
		Name: "Mia", Roles: []api.Role{api.RoleDesigner}, Groups: []string{"b", "a"}, Email: new("mia@example.com"),
		Attributes: model.Variables{"grade": "1", "desk": 4, "site": "Oslo"},
	}))
	const staff = "Staff, May\n\nGrade,ID,Manager,Department,GROUPS,Site,Password,Roles\n" +
		"007,lin,noor,Sales/North,,Rome,secret,admin\n9,mia,,operations,\"a, b\"\n,noor,mia,ｓａｌｅｓ/north\n"
	written := len(n.Feed(api.EventQuery{}))
	preview := Must(n.ImportStaff(ctx, api.StaffList{File: []byte(staff), DryRun: true})).Preview
	Equal(t, preview.Departments, []string{"Sales/North"})
	Equal(t, preview.Rows[1], api.StaffRow{Row: 5, ID: "mia", Name: "Mia", Changes: []api.StaffChange{
		{Column: "department", Now: "ops"}, {Column: "grade", Was: "1", Now: "9"}, {Column: "site", Was: "Oslo"},
	}})
	Equal(t, len(n.Feed(api.EventQuery{})), written)

	Equal(t, importStaff(n, staff), api.StaffReport{Created: 2, Updated: 1, Ignored: []string{"Password", "Roles"}})
	mia, lin := Must(n.User(ctx, "mia")), Must(n.User(ctx, "lin"))
	Equal(t, fmt.Sprintln(mia.Name, mia.Email, mia.Roles, mia.Attributes),
		"Mia mia@example.com [designer] map[desk:4 grade:9]\n")
	Equal(t, fmt.Sprintln(lin.Manager, lin.Roles, lin.Attributes), "noor [] map[Grade:007 Site:Rome]\n")
	Equal(t, Must(n.Department(ctx, lin.Department)), api.Department{ID: "Sales-North", Name: "Sales/North", Members: 2})

	written = len(n.Feed(api.EventQuery{}))
	Equal(t, importStaff(n, staff).Unchanged, 3)
	Equal(t, len(n.Feed(api.EventQuery{})), written)
}

func TestAWrongStaffListNamesEachRowAndWritesNothing(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	Must(n.PutDepartment(ctx, "s1", api.PutDepartment{Name: "Sales"}))
	Must(n.PutDepartment(ctx, "s2", api.PutDepartment{Name: "Sales"}))
	Must(n.PutUser(ctx, "ada", api.PutUser{Roles: []api.Role{api.RoleAdmin}}))
	ada := Must(n.Gate().Admit(ctx, gate.Credentials{Token: Must(n.CreateToken(ctx, api.CreateToken{User: "ada"})).Token}))
	written := len(n.Feed(api.EventQuery{}))
	faultsOf := func(text string) []api.FieldError {
		return RefusalOf(t, Failure(ada.ImportStaff(ctx, api.StaffList{File: []byte(text)})), api.InvalidRequest).Errors
	}
	rows := [][2]string{
		{",a@example.com", "is empty"}, {"good", "in row 2 too"}, {"system", "reserved"}, {"a/b", `holds "/"`},
		{"b,no address", "mail address"}, {"c,,who", "neither in this file"}, {"d,,,Sales", "2 departments"},
		{"e,,,,perhaps", "yes or no"},
		{"f,,,,,more", "no header"}, {"1.23E+11", "rounded"}, {"ada,,,,yes", "who is importing"}, {"Total: 12", "a note"},
	}
	lines := []string{"id,email,manager,department,disabled", "good,,,New", ""}
	for _, row := range rows {
		lines = append(lines, row[0])
	}
	faults := faultsOf(strings.Join(lines, "\n"))
	Equal(t, len(faults), len(rows))
	for i, fault := range faults {
		Equal(t, fault.Row, i+4)
		Contains(t, fault.Message, rows[i][1])
	}
	for text, cause := range map[string]string{
		"": "empty", "name\nAna": `headed "id"`, "id,Site,site": "two columns", "id,Days\nana,19\nTotal,19": "a note",
	} {
		Contains(t, faultsOf(text)[0].Message, cause)
	}
	Equal(t, len(n.Feed(api.EventQuery{})), written)
}

func TestAnImportOutlastsItsCallerAndCanBeRepeatedAfterAnOutage(t *testing.T) {
	c := NewCluster(t, 1)
	n, list := c.Nodes[0], api.StaffList{File: staffOf(20, 2)}
	c.BeforeAppend(func(_ context.Context, batch []events.Event) error {
		if strings.HasSuffix(string(batch[0].Stream), "u00010") {
			return errors.New("the disk is full")
		}
		return nil
	})
	Contains(t, RefusalOf(t, Failure(n.ImportStaff(t.Context(), list)), api.Unavailable).Detail,
		"import the same file again")

	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	c.BeforeAppend(func(context.Context, []events.Event) error { leave(); return nil })
	list.File = staffOf(200, 2)
	var told [2]int
	list.Progress = func(done, total int) { told = [2]int{done, total} }
	report := Must(n.ImportStaff(ctx, list))
	Equal(t, told, [2]int{report.Created, report.Created})
	Equal(t, importStaff(n, string(list.File)).Unchanged, 200)
}

// staffOf is a staff list in which everyone has eight reports.
func staffOf(people, departments int) []byte {
	file := []byte("id,name,email,manager,department,groups,grade,site\n")
	for i := range people {
		file = fmt.Appendf(file,
			"u%05[1]d,Person Number %[1]d,u%05[1]d@example.com,u%05[2]d,Department %[3]d,staff;team %[4]d,%[5]d,Oslo\n",
			i, i/8, i%departments, i%100, i%12)
	}
	return file
}

func BenchmarkDirectory(b *testing.B) {
	const people = 50_000
	var n Node
	file, ctx := string(staffOf(people, 2000)), b.Context()
	load := func() {
		n = onDisk(b)
		Equal(b, importStaff(n, file).Created, people)
		Must(n.Groups(ctx, api.Paging{}))
	}
	b.Run("import", func(b *testing.B) {
		for b.Loop() {
			load()
		}
	})
	if n.Engine == nil {
		load()
	}
	b.Run("unchanged import", func(b *testing.B) {
		session := n.Service.(gate.Session)
		before := session.Position()
		for b.Loop() {
			Equal(b, importStaff(n, file).Unchanged, people)
		}
		Equal(b, session.Position(), before)
	})
	for name, search := range map[string]string{"common": "person", "last": "number 49999"} {
		b.Run("search/"+name, func(b *testing.B) {
			for b.Loop() {
				Equal(b, len(Must(n.Colleagues(ctx, api.UserQuery{Search: search})).Items) > 0, true)
			}
		})
	}
}
