package console

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/api"
)

// placePrefix names the control that says where a node goes.
const placePrefix = "place."

type migrationPage struct {
	frame
	Instance api.Instance
	// Versions are those that it can move to. Target is the zero Version until one is chosen.
	Versions      []option
	Target        api.Version
	Places        []control
	Before, After drawing
}

// IsOlder reports whether the move is one back.
func (p migrationPage) IsOlder() bool {
	return p.Target.Version != 0 && p.Target.Version < p.Instance.Version
}

func (v *visit) showMigration() error { return v.askForPlaces(nil) }

// askForPlaces asks where the waiting nodes go, and any others that have turned out to need a place.
func (v *visit) askForPlaces(unmapped []string) (err error) {
	p := migrationPage{frame: frame{template: "migrate", Title: v.t("Move to another version"), Section: "/instances"}}
	p.Instance, err = v.session.Instance(v.ctx, v.id())
	if err != nil {
		return err
	}
	versions, err := v.allVersions(p.Instance.DefinitionID)
	if err != nil {
		return err
	}
	versions = slices.DeleteFunc(versions, func(to api.Version) bool {
		return to.IsDraft || to.Version == p.Instance.Version
	})
	p.Versions = v.versionOptions(versions)
	if len(p.Versions) == 0 {
		return v.show(p)
	}
	p.Before, err = v.drawRequest(v.id(), api.Moment{})
	if err != nil {
		return err
	}
	if !v.form.Has("version") {
		v.form.Set("version", proposedVersion(versions, p.Instance.Version))
	}
	if v.text("version") == "" {
		p.Versions = slices.Insert(p.Versions, 0, option{"", v.t("Choose…")})
		return v.show(p)
	}
	target, err := v.session.Definition(v.ctx, p.Instance.DefinitionID, api.Selector(v.text("version")))
	if err != nil {
		return err
	}
	current, err := v.modelOf(p.Instance)
	if err != nil {
		return err
	}
	p.Target, p.After = target, v.draw(target.Model, nil)
	for node := range current.AllNodes() {
		name := placePrefix + node.ID
		if !slices.Contains(p.Instance.Active, node.ID) && !slices.Contains(unmapped, node.ID) && !v.form.Has(name) {
			continue
		}
		c := control{
			Kind: "select", Name: name, Label: v.t("“%s” goes to", v.nameOfStep(*node)),
			Options: []option{{"", v.t("Choose…")}},
		}
		for place := range target.Model.AllNodes() {
			if place.Type == node.Type {
				c.Options = append(c.Options, option{place.ID, v.nameOfStep(*place)})
			}
		}
		p.Places = append(p.Places, c)
		if !v.form.Has(name) {
			v.form.Set(name, node.ID)
		}
	}
	return v.show(p)
}

// proposedVersion is the newest, if it is newer than the instance's. Going back takes a choice.
func proposedVersion(versions []api.Version, current int) string {
	newest := slices.MaxFunc(versions, func(a, b api.Version) int { return a.Version - b.Version })
	if newest.Version < current {
		return ""
	}
	return strconv.Itoa(newest.Version)
}

func (v *visit) migrate() (err error) {
	if v.form.Has("shown") && v.text("shown") != v.text("version") {
		// The places were chosen among the steps of another version.
		maps.DeleteFunc(v.form, func(name string, _ []string) bool { return strings.HasPrefix(name, placePrefix) })
	}
	if v.text("version") == "" {
		v.faults["version"] = v.t("Choose a version.")
		v.refuse(errFaults)
		v.form.Set("version", "")
		return v.showMigration()
	}
	migration := api.Migration{Nodes: map[string]string{}, DryRun: v.form.Get("action") == "check"}
	for name := range v.form {
		if node, is := strings.CutPrefix(name, placePrefix); is && v.form.Get(name) != "" {
			migration.Nodes[node] = v.form.Get(name)
		}
	}
	migration.Version, err = v.number("version")
	if err == nil {
		_, err = v.session.MigrateInstance(v.ctx, v.id(), migration)
	}
	switch {
	case err != nil:
		unmapped := v.refuse(err).Nodes
		for _, node := range unmapped {
			v.faults[placePrefix+node] = v.t("Choose a place for this step.")
		}
		return v.askForPlaces(unmapped)
	case migration.DryRun:
		v.notice = phrase("This move would work. Nothing has changed yet.")
		return v.showMigration()
	}
	return v.redirect(path("instances", v.id()), phrase("The request has moved to that version."))
}
