package index

import (
	"slices"
)

// selection is the conditions of a list, on instances named i and, if it is one of items, on items named t.
//
// Neither store can know whether a person reads ten requests or a million, so a selection finds out: it counts the
// rows of each set, up to a bound. If one has few, those are fetched and sorted. If all have many, the table is walked
// in the order asked for, and soon fills a page.
type selection struct {
	session
	ofItems bool
	where   []SQL
	sets    []set
	// walksFar means that walking may not end early, as for a total or for a rare word.
	walksFar bool
	// span bounds the ords. It adds nothing to where, and speeds only what reads in their order: in any other, SQLite
	// would read the whole span and sort it.
	span []SQL
	// ranges holds, by field, the bounds that a sort by it can start from.
	ranges map[string]SQL

	// narrowed is the ord that a set with few rows bounds, if there is one.
	narrowed literal
	// lead, if set, is a table that comes before the others.
	lead SQL
	// counted, if set, gets the number of all rows from the statement that reads the page.
	counted *int
}

// The columns that a set narrows.
const instanceOrd, itemOrd literal = "i.ord", "t.ord"

// set is ords that an index gives cheaply, among which is every row that the selection wants.
type set struct {
	of     literal
	source SQL
	// foreign means that it comes from another table, so that walking pays a look-up for each row.
	foreign bool
	// replaces is the place in where of a condition that says the same as the set. The first, the tenant's, never does.
	replaces int
}

// The most rows of a set that count as few. Of a million, fetching 7,000 costs what walking to the fiftieth of them
// does. Tests lower the bounds, to try every plan on a small index.
var few, fewIfWalkingFar = 7000, 100_000

func (s session) selectInstances() *selection {
	return &selection{session: s, where: []SQL{s.ofTenant("i")}, ranges: map[string]SQL{}}
}

func (s session) selectItems() *selection {
	q := s.selectInstances()
	q.ofItems, q.where = true, []SQL{s.ofTenant("t"), build("t.instance = i.ord")}
	return q
}

// ofTenant is worded so that no index answers it. SQLite would take one that begins with the tenant, and then sort
// all of the tenant's rows for one page.
func (s session) ofTenant(row literal) SQL {
	return build("("+row+".tenant = ?) IS TRUE", string(s.tenant))
}

func (q *selection) require(condition SQL) { q.where = append(q.where, condition) }

// conditions is for a statement that reads every row.
func (q *selection) conditions() SQL { return allOf(slices.Concat(q.span, q.where)...) }

// requireIndexed is for a condition on i that an index of instances answers.
func (q *selection) requireIndexed(condition SQL) {
	q.require(condition)
	q.sets = append(q.sets, set{of: instanceOrd, source: build("SELECT i.ord FROM {instances} i WHERE ?", condition)})
}

// requireOfItem is for a condition on t that an index of items answers.
func (q *selection) requireOfItem(condition SQL) {
	q.require(condition)
	q.sets = append(q.sets, set{of: itemOrd, source: build("SELECT t.ord FROM {items} t WHERE ?", condition)})
}

// requireLink is for a condition on links named x, which lead to instances or to items.
func (q *selection) requireLink(to literal, condition SQL) {
	column, same := literal("x.instance"), literal("x.instance = i.ord")
	if to == itemOrd {
		column, same = "x.item", "x.instance = t.instance AND x.item = t.ord"
	}
	source := build("SELECT "+column+" FROM {links} x WHERE ?", condition)
	q.sets = append(q.sets, set{of: to, source: source, foreign: true, replaces: len(q.where)})
	q.require(build("EXISTS (SELECT 1 FROM {links} x WHERE "+same+" AND ?)", condition))
}

// narrow looks for a set with few rows. The last resort is the tenant, which may be a small one among large ones.
func (q *selection) narrow() error {
	if q.lead.Text != "" {
		return nil
	}
	tenant := set{of: instanceOrd, source: build("SELECT ord FROM {instances} WHERE tenant = ?", string(q.tenant))}
	sets := append(slices.Clip(q.sets), tenant)
	bounds := []int{few}
	if q.walksFar {
		bounds = append(bounds, fewIfWalkingFar)
	}
	for _, bound := range bounds {
		for _, s := range sets {
			if bound > few && !s.foreign {
				continue
			}
			rows, err := q.count(build("SELECT count(*) FROM (? ?) AS bounded", s.source, limit(bound+1)))
			if err != nil {
				return err
			}
			if rows <= bound {
				q.narrowTo(s)
				return nil
			}
		}
	}
	return nil
}

func (q *selection) narrowTo(s set) {
	if s.replaces > 0 {
		q.where = slices.Delete(q.where, s.replaces, s.replaces+1)
	}
	q.narrowed = s.of
	q.require(build(s.of+" IN (?)", s.source))
}

// tables are in the order in which SQLite is to join them. PostgreSQL chooses for itself.
func (q *selection) tables(byValue bool) SQL {
	own := build("{instances} i")
	walksValues := byValue && q.narrowed == "" && q.lead.Text == ""
	switch {
	case !q.ofItems:
	case q.narrowed == instanceOrd || walksValues:
		own = build("{instances} i CROSS JOIN {items} t")
	default:
		own = build("{items} t CROSS JOIN {instances} i")
	}
	if q.lead.Text != "" {
		own = build("? CROSS JOIN ?", q.lead, own)
	}
	switch {
	case walksValues:
		return build("{field_values} v CROSS JOIN ?", own)
	case byValue:
		return build("? CROSS JOIN {field_values} v", own)
	}
	return own
}

func (q *selection) total() (int, error) {
	return q.count(build("SELECT count(*) FROM ? WHERE ?", q.tables(false), q.conditions()))
}
