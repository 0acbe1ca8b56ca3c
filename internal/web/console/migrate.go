package console

import (
	"cmp"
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
	// Versions are those that it can move to. With none, Target is the zero Version.
	Versions      []option
	Target        api.Version
	Places        []control
	Before, After drawing
}

func (v *visit) showMigration() error { return v.askForPlaces(nil) }

// askForPlaces asks where the waiting nodes go, and any others that have turned out to need a place.
func (v *visit) askForPlaces(unmapped []string) (err error) {
	p := migrationPage{frame: frame{template: "migrate", Title: v.t("Migrate"), Section: "/instances"}}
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
	target, err := v.session.Definition(v.ctx, p.Instance.DefinitionID,
		api.Selector(cmp.Or(v.text("version"), p.Versions[0].Value)))
	if err != nil {
		return err
	}
	current, err := v.modelOf(p.Instance)
	if err != nil {
		return err
	}
	svg, err := v.session.InstanceDiagram(v.ctx, v.id(), api.Moment{})
	if err != nil {
		return err
	}
	v.form.Set("version", strconv.Itoa(target.Version))
	p.Target, p.Before, p.After = target, drawing(svg), draw(target.Model, nil)
	for node := range current.AllNodes() {
		name := placePrefix + node.ID
		if !slices.Contains(p.Instance.Active, node.ID) && !slices.Contains(unmapped, node.ID) && !v.form.Has(name) {
			continue
		}
		c := control{
			Kind: "select", Name: name, Label: v.t("“%s” goes to", nodeName(current, node.ID)),
			Options: []option{{"", v.t("Choose…")}},
		}
		for place := range target.Model.AllNodes() {
			if place.Type == node.Type {
				c.Options = append(c.Options, option{place.ID, cmp.Or(place.Name, place.ID)})
			}
		}
		p.Places = append(p.Places, c)
		if !v.form.Has(name) {
			v.form.Set(name, node.ID)
		}
	}
	return v.show(p)
}

func (v *visit) migrate() (err error) {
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
		v.notice = phrase("This migration would work. Nothing has changed yet.")
		return v.showMigration()
	}
	return v.redirect(path("instances", v.id()), phrase("Migrated."))
}
