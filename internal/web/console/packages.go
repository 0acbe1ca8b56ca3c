package console

import (
	"cmp"
	"encoding/json"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
)

type packagesPage struct {
	frame
	api.Page[api.Package]
}

func (v *visit) showPackages() error {
	packages, err := v.session.Packages(v.ctx, v.paging())
	if err != nil {
		return err
	}
	return v.show(packagesPage{frame{template: "packages", Title: v.t("Packages"), Section: "/packages"}, packages})
}

type packagePage struct {
	frame
	// ID is empty for a new package.
	ID string
}

func (v *visit) showPackage() error {
	p := packagePage{frame{template: "package", Title: v.t("New package"), Section: "/packages"}, v.id()}
	if p.ID == "" {
		return v.show(p)
	}
	pkg, err := v.session.Package(v.ctx, p.ID)
	if err != nil {
		return err
	}
	p.Title = cmp.Or(pkg.Name, pkg.ID)
	if !v.posted() {
		v.form.Set("name", pkg.Name)
		v.form.Set("start", pkg.Start)
		if len(pkg.Data) > 0 {
			v.form.Set("data", jsonText(pkg.Data))
		}
		if len(pkg.Participants) > 0 {
			v.form.Set("participants", jsonText(pkg.Participants))
		}
	}
	return v.show(p)
}

func (v *visit) savePackage() error {
	pkg := api.Package{ID: v.id(), Name: v.text("name"), Start: v.text("start")}
	if pkg.ID == "" {
		pkg.ID = v.newID(func(id string) error {
			_, err := v.session.Package(v.ctx, id)
			return err
		})
	}
	readObject(v, "data", &pkg.Data)
	readObject(v, "participants", &pkg.Participants)
	err := v.checkFaults()
	if err == nil {
		_, err = v.session.PutPackage(v.ctx, pkg)
	}
	if err != nil {
		v.refuse(err)
		return v.showPackage()
	}
	return v.redirect("/packages", phrase("Saved."))
}

// newID reads the id of something new. Saving replaces, so one that read finds is a fault.
func (v *visit) newID(read func(id string) error) string {
	id := v.text("id")
	if id == "" {
		v.faults["id"] = v.t("Fill this in.")
	} else if err := values.CheckID("the id", id); err != nil {
		v.faults["id"] = err.Error()
	} else if read(id) == nil {
		v.faults["id"] = v.t("That exists already.")
	}
	return id
}

func readObject[T any](v *visit, name string, into *T) {
	if text := v.text(name); text != "" && json.Unmarshal([]byte(text), into) != nil {
		v.faults[name] = v.t("This is not a JSON object of the kind described.")
	}
}

func (v *visit) deletePackage() error {
	if err := v.session.DeletePackage(v.ctx, v.id()); err != nil {
		return err
	}
	return v.redirect("/packages", phrase("Deleted."))
}
