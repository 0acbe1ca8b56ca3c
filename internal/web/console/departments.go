package console

import (
	"slices"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/api"
)

// organisation is all departments, as a tree.
type organisation struct {
	byID map[string]api.Department
	// children are sorted by name. Those of "" are at the top.
	children map[string][]api.Department
}

func (v *visit) organisation() (organisation, error) {
	o := organisation{byID: map[string]api.Department{}, children: map[string][]api.Department{}}
	for part := (api.Paging{Limit: 1000}); ; {
		page, err := v.session.Departments(v.ctx, part)
		if err != nil {
			return o, err
		}
		for _, d := range page.Items {
			o.byID[d.ID], o.children[d.Parent] = d, append(o.children[d.Parent], d)
		}
		if page.Next == "" {
			break
		}
		part.Cursor = page.Next
	}
	for _, siblings := range o.children {
		slices.SortStableFunc(siblings, func(a, b api.Department) int {
			return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
		})
	}
	return o, nil
}

// branch is a department in its place.
type branch struct {
	api.Department
	Depth int
	// People counts its members and those of all below it.
	People int
}

// Level counts from 1, as assistive technology does.
func (b branch) Level() int { return b.Depth + 1 }

// Indent stops growing where a phone has no more room.
func (b branch) Indent() int { return min(b.Depth, 6) }

// below lists the departments under one, each before its children. With a search it keeps those that match, and those
// above them.
func (o organisation) below(parent, search string) []branch {
	var branches []branch
	var walk func(parent string, depth int) (people int)
	walk = func(parent string, depth int) (people int) {
		for _, d := range o.children[parent] {
			if depth > len(o.byID) {
				break // Two pages that were read at different times can show a circle.
			}
			at := len(branches)
			branches = append(branches, branch{Department: d, Depth: depth})
			total := d.Members + walk(d.ID, depth+1)
			branches[at].People, people = total, people+total
			if len(branches) == at+1 && !strings.Contains(strings.ToLower(d.Name+"\n"+d.ID), strings.ToLower(search)) {
				branches = branches[:at]
			}
		}
		return people
	}
	walk(parent, 0)
	return branches
}

// above lists the departments from the top down to one's parent.
func (o organisation) above(id string) (line []api.Department) {
	for parent := o.byID[id].Parent; parent != "" && len(line) < len(o.byID); parent = o.byID[parent].Parent {
		line = append(line, o.byID[parent])
	}
	slices.Reverse(line)
	return line
}

// options are for a select: none, then each department with its parent, but for one and those below it.
func (o organisation) options(none, but string) []option {
	left := map[string]bool{but: but != ""}
	options := []option{{"", none}}
	for _, b := range o.below("", "") {
		if left[b.ID] || left[b.Parent] {
			left[b.ID] = true
			continue
		}
		label := b.Name
		if b.Parent != "" {
			label += " (" + o.byID[b.Parent].Name + ")"
		}
		options = append(options, option{b.ID, label})
	}
	return options
}

// branchesInPage bounds the heads whose names one page looks up.
const branchesInPage = 200

type departmentsPage struct {
	frame
	api.Page[branch]
}

func (v *visit) showDepartments() error {
	o, err := v.organisation()
	if err != nil {
		return err
	}
	from, err := v.number("cursor")
	if err != nil {
		return err
	}
	all := o.below("", v.text("q"))
	from = min(max(from, 0), len(all))
	p := departmentsPage{frame: frame{template: "departments", Title: v.t("Departments"), Section: "/departments"}}
	p.Items = all[from:min(from+branchesInPage, len(all))]
	if from+branchesInPage < len(all) {
		p.Next = strconv.Itoa(from + branchesInPage)
	}
	return v.show(p)
}
