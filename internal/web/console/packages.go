package console

import (
	"cmp"
	"encoding/json"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/native"
	"github.com/flowledger/flowledger/internal/text/readable"
	"github.com/flowledger/flowledger/model"
)

type packagesPage struct {
	frame
	api.Page[api.Package]
	// Starts names the definition that each starts with, by its id.
	Starts map[string]string
}

func (v *visit) showPackages() error {
	packages, err := v.session.Packages(v.ctx, v.paging())
	if err != nil {
		return err
	}
	starts := map[string]string{}
	for _, pkg := range packages.Items {
		if pkg.Start != "" {
			starts[pkg.ID] = v.workflowName(pkg.Start)
		}
	}
	return v.show(
		packagesPage{frame{template: "packages", Title: v.t("Packages"), Section: "/packages"}, packages, starts},
	)
}

type packagePage struct {
	frame
	// ID is empty for a new package.
	ID string
	// Saved is the package as it is now.
	Saved     api.Package
	Consumers []caller
	// Theirs is what someone else has saved in the meantime, if they have.
	Theirs []datum
}

func (v *visit) showPackage() error {
	p := packagePage{frame: frame{template: "package", Title: v.t("New package"), Section: "/packages"}, ID: v.id()}
	if p.ID == "" {
		return v.show(p)
	}
	pkg, err := v.session.Package(v.ctx, p.ID)
	if err != nil {
		return err
	}
	p.Consumers, err = v.readCallers(v.session.PackageConsumers, p.ID)
	if err != nil {
		return err
	}
	p.Title, p.Saved = cmp.Or(pkg.Name, pkg.ID), pkg
	if v.status == api.Stale.Status() {
		v.alert.Detail = v.t("Nothing was saved. Theirs is shown below; saving again replaces it.")
		v.form.Set("etag", pkg.ETag)
		p.Theirs = v.describePackage(pkg)
	}
	if !v.posted() {
		v.form.Set("etag", pkg.ETag)
		v.form.Set("name", pkg.Name)
		v.form.Set("start", pkg.Start)
		if len(pkg.Data) > 0 {
			v.form.Set("data", readable.JSON(pkg.Data))
		}
		if len(pkg.Participants) > 0 {
			v.form.Set("participants", readable.JSON(pkg.Participants))
		}
	}
	return v.show(p)
}

func (v *visit) describePackage(pkg api.Package) []datum {
	data := []datum{{Label: v.t("Name"), Text: pkg.Name}, {Label: v.t("Start"), Text: pkg.Start}}
	if len(pkg.Data) > 0 {
		data = append(data, datum{Label: v.t("Data"), Text: readable.JSON(pkg.Data), Code: true})
	}
	if len(pkg.Participants) > 0 {
		data = append(data, datum{Label: v.t("Participants"), Text: readable.JSON(pkg.Participants), Code: true})
	}
	return data
}

func (v *visit) savePackage() error {
	pkg := api.Package{ID: v.id(), Name: v.text("name"), Start: v.text("start")}
	if pkg.ID == "" {
		pkg.ID = v.newID(func(id string) error {
			_, err := v.session.Package(v.ctx, id)
			return err
		})
	} else {
		pkg.IfMatch = cmp.Or(v.form.Get("etag"), "none") // A form without one must not pass for unconditional.
	}
	readObject(v, "data", &pkg.Data)
	pkg.Participants = v.readParticipants()
	err := v.checkFaults()
	if err == nil {
		pkg, err = v.session.PutPackage(v.ctx, pkg)
	}
	if err != nil {
		v.refuse(err)
		return v.showPackage()
	}
	if len(pkg.Problems) > 0 {
		return v.redirect(path("packages", pkg.ID), phrase("Saved, with the warnings below."))
	}
	return v.redirect("/packages", phrase("Saved."))
}

func (v *visit) readParticipants() map[string]model.Rules {
	var participants map[string]model.Rules
	var written map[string]json.RawMessage
	readObject(v, "participants", &participants)
	readObject(v, "participants", &written)
	if v.faults["participants"] != "" {
		return nil
	}
	if err := native.CheckParticipantKeys(written); err != nil {
		v.faults["participants"] = v.retell(err.Error())
	}
	return participants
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
