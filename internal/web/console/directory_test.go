package console_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/model"
)

func TestDepartmentsAreKeptAsATree(t *testing.T) {
	o := newOffice(t)
	ada := o.as("ada")
	ada.post("/new-department", form{"id": "ops", "name": "Operations", "head.search": "Mia K"}).
		leadsTo("/departments/ops")
	ada.post("/new-department", form{"id": "depot", "name": "Depot", "parent": "ops"}).leadsTo("/departments/depot")
	ada.post("/new-department", form{"id": "hr", "name": "People"}).leadsTo("/departments/hr")
	ada.post("/new-department", form{"id": "hr"}).blames("id", "exists already")
	must(o.admin.PatchUser(t.Context(), "lin", api.PatchUser{Department: new("depot")}))

	enginetest.Contains(t, ada.get("/departments").text(),
		"Operations Head: Mia Keller People: 1 Depot No head People: 1 People No head People: 0")
	ada.get("/departments?q=dep").is(http.StatusOK, "Operations", "Depot").lacks("/departments/hr")
	ada.get("/departments/depot").is(http.StatusOK, "Lin Wei")
	ada.get("/departments/ops").is(http.StatusOK, `value="hr"`).lacks(`value="depot"`)
	ada.post("/departments/ops", form{"name": "Ops", "parent": "depot"}).
		is(http.StatusUnprocessableEntity, "circle", `value="Ops"`)
	ada.post("/departments/depot/delete", nil).is(http.StatusConflict, "Move its people", `value="Depot"`)
	ada.post("/departments/hr/delete", nil).leadsTo("/departments")
	o.as("lin").post("/new-department", form{"id": "mine"}).is(http.StatusForbidden)
}

func TestAUsersFormKeepsTheTypesOfTheirAttributes(t *testing.T) {
	o := newOffice(t)
	ada := o.as("ada")
	must(o.admin.PatchUser(t.Context(), "lin", api.PatchUser{
		Attributes: model.Variables{"limit": 500, "grade": "007", "sites": []any{"a"}, "old": "x"},
	}))
	edit := form{
		"email": "lin", "locale": "zh", "attribute.limit": "900", "attribute.grade": "8", "attribute.sites": `["a"]`,
		"attribute.old": "", "attributeName": "desk", "attributeText": "12",
	}
	ada.post("/users/lin", edit).blames("email", "one address").is(http.StatusUnprocessableEntity, "900")
	edit["email"] = "lin@example.com"
	ada.post("/users/lin", edit).leadsTo("/users")
	lin := must(o.admin.User(t.Context(), "lin"))
	enginetest.Equal(t, lin.Attributes, model.Variables{"limit": 900, "grade": "8", "sites": []any{"a"}, "desk": "12"})
	equal(t, "the profile", lin.Email+" "+lin.Locale, "lin@example.com zh")
}

func TestOnesOwnPageSetsTheLanguageAndThePassword(t *testing.T) {
	o := newOffice(t)
	lin := o.as("lin")
	lin.get("/me").is(http.StatusOK, "You have no password here")
	o.givePassword("lin")
	change := func(current, next, again string) answer {
		return lin.post("/me/password", form{"current": current, "new": next, "again": again})
	}
	change(password, "another phrase", "another phase").blames("again", "not the same")
	change("wrong", "another phrase", "another phrase").blames("current", "not your current")
	change(password, "another phrase", "another phrase").leadsTo("/me")
	lin.post("/me/language", form{"locale": "zh"}).leadsTo("/me")
	lin.with("Accept-Language", "en").get("/inbox").is(http.StatusOK, `lang="zh-Hans"`)
}

func TestPickersOfferOnlyEnabledPeopleAndTellNamesakesApart(t *testing.T) {
	o := newOffice(t)
	ada := o.as("ada")
	must(o.admin.PutUser(t.Context(), "a7", api.PutUser{Name: "Lin Wei", Department: new("Depot")}))
	must(o.admin.PutUser(t.Context(), "gone", api.PutUser{Name: "Lin Wei", Disabled: true}))
	equal(t, "the suggestions", ada.get("/people?q=lin").html,
		`[{"id":"lin","name":"Lin Wei","apart":"lin"},{"id":"a7","name":"Lin Wei","apart":"Depot · a7"}]`+"\n")
	equal(t, "the suggestions", ada.get("/people?q=gone").html, "[]\n")
	for _, typed := range []string{"gone", "Lin Wei"} {
		ada.post("/users/mia", form{"manager.search": typed}).blames("manager", "does not name one person")
	}
}

func TestATokenLastsToTheEndOfItsLastDay(t *testing.T) {
	o := newOffice(t)
	ada := o.as("ada")
	ada.post("/tokens", form{"holder": "lin", "lastDay": "2001-01-01"}).blames("lastDay", "later day")
	ada.post("/tokens", form{"holder": "lin", "lastDay": "2999-01-01"}).
		is(http.StatusOK, "Until", `datetime="2999-01-02T00:00:00Z"`)
}

func TestAStaffListIsPreviewedThenImported(t *testing.T) {
	t.Parallel()
	chromium := testservers.Chromium(t)
	o := newOffice(t)
	o.givePassword("ada")
	ada := o.newTab(chromium)
	ada.signIn("ada", password)
	preview := func(staff string) {
		file := filepath.Join(t.TempDir(), "staff.csv")
		enginetest.OK(t, os.WriteFile(file, []byte(staff), 0o600))
		ada.visit("/staff-list")
		ada.attach("[name=file]", file)
		ada.follow("main button.primary")
	}
	preview("id;name\nlin;Lin\n\n;Nobody\n")
	ada.sees(".problems li", "Row 4")
	preview("id;name;department\nlin;Lin Wei;Depot\nnoor;Noor Aziz;Depot\n")
	ada.sees(".staff dd", "– → Depot")
	enginetest.Refused(t, enginetest.Failure(o.admin.User(t.Context(), "noor")), api.NotFound)
	ada.follow("main button.primary")
	ada.sees(".notice", "is imported")
	equal(t, "the members", must(o.admin.Department(t.Context(), "Depot")).Members, 2)
}
