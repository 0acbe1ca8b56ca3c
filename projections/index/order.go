package index

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/paging"
)

// order is how a list is sorted: the rows that have the value first, and then those that lack it.
type order struct {
	name       string
	descending bool
	stretches  []stretch
}

// stretch is a part of a list that one statement gives, sorted by a key if it has one, and then by some numbers.
type stretch struct {
	where   []SQL
	byValue bool
	numbers []literal
}

// cursor is the last row of a page.
type cursor struct {
	Sort    string  `json:"s,omitempty"`
	Stretch int     `json:"p,omitempty"`
	Key     []byte  `json:"k,omitempty"`
	Numbers []int64 `json:"n"`
}

// found is a row of a list.
type found struct{ instance, item int64 }

// orderOf reads a sort. The list's own order is by one number.
func (q *selection) orderOf(sort, definitionID string, own literal, ownDescending bool) (order, error) {
	name, descending := strings.CutPrefix(sort, "-")
	ord, times := instanceOrd, map[string]literal{"startedAt": "i.started"}
	if q.ofItems {
		ord, times = itemOrd, map[string]literal{"createdAt": "t.created", "dueAt": "t.due"}
	}
	if sort == "" {
		return order{descending: ownDescending, stretches: []stretch{{numbers: []literal{own}}}}, nil
	}
	if at, isTime := times[name]; isTime {
		return order{sort, descending, q.byTime(at, ord)}, nil
	}
	name, isField := strings.CutPrefix(name, "var.")
	if !isField {
		return order{}, api.InvalidRequest.Errorf(
			"sort is %.80q; this list sorts by %s or var.NAME, with - in front for descending",
			sort, strings.Join(slices.Sorted(maps.Keys(times)), ", "))
	}
	field, err := q.declaration("sort", name, definitionID)
	if err != nil {
		return order{}, err
	}
	value := build("v.field = ? AND v.instance = i.ord AND v.leads = 1 AND ?", field.id, q.sees("v"))
	having := stretch{where: []SQL{value}, byValue: true, numbers: []literal{"v.instance"}}
	if q.ofItems {
		having.numbers = append(having.numbers, itemOrd)
	}
	if within, bounded := q.ranges[field.id]; bounded {
		having.where = append(having.where, within)
		return order{sort, descending, []stretch{having}}, nil
	}
	lacking := stretch{
		where: []SQL{build("NOT EXISTS (SELECT 1 FROM {field_values} v WHERE ?)", value)}, numbers: []literal{ord},
	}
	return order{sort, descending, []stretch{having, lacking}}, nil
}

// byTime names the tenant, with which the index of each time begins. That of deadlines leaves out items with none.
func (q *selection) byTime(at, ord literal) []stretch {
	row, _, _ := strings.Cut(string(at), ".")
	indexed := build(literal(row)+".tenant = ?", string(q.tenant))
	having := stretch{where: []SQL{indexed, build(at + " IS NOT NULL")}, numbers: []literal{at, ord}}
	lacking := stretch{where: []SQL{build(at + " IS NULL")}, numbers: []literal{ord}}
	if at != "t.due" {
		lacking.where = append(lacking.where, indexed)
	}
	return []stretch{having, lacking}
}

// page finds the rows of a page, and the cursor of the next if there is one.
func (q *selection) page(by order, part api.Paging) (rows []found, next string, err error) {
	size, err := paging.Limit(part)
	if err != nil {
		return nil, "", err
	}
	after, err := by.parse(part.Cursor)
	if err != nil {
		return nil, "", err
	}
	var last cursor
	for ; after.Stretch < len(by.stretches); after = (cursor{Stretch: after.Stretch + 1}) {
		s := by.stretches[after.Stretch]
		var row found
		at := cursor{Sort: by.name, Stretch: after.Stretch, Numbers: make([]int64, len(s.numbers))}
		into := []any{&row.instance, &row.item}
		if s.byValue {
			into = append(into, &at.Key)
		}
		for i := range at.Numbers {
			into = append(into, &at.Numbers[i])
		}
		if q.counted != nil {
			into = append(into, q.counted)
		}
		err := q.query(q.statement(s, by.descending, after, size+1-len(rows)), into, func() error {
			rows = append(rows, row)
			if len(rows) == size {
				last = at
				last.Numbers = slices.Clone(at.Numbers)
			}
			return nil
		})
		if err != nil {
			return nil, "", err
		}
		if len(rows) > size {
			data, err := json.Marshal(last)
			return rows[:size], base64.RawURLEncoding.EncodeToString(data), err
		}
	}
	return rows, "", nil
}

func (q *selection) statement(s stretch, descending bool, after cursor, rows int) SQL {
	direction, beyond, item := literal(""), literal(">"), literal("0")
	if descending {
		direction, beyond = " DESC", "<"
	}
	if q.ofItems {
		item = itemOrd
	}
	var columns, sorted, last []SQL
	add := func(column literal) {
		columns, sorted = append(columns, build(column)), append(sorted, build(column+direction))
	}
	if s.byValue {
		add("v.sort_key")
		last = append(last, build("?", after.Key))
	}
	for _, column := range s.numbers {
		add(column)
	}
	// The cursor comes first, so that it is the bound that an index starts from.
	var where []SQL
	if after.Numbers != nil {
		where = append(where,
			build("(?) "+beyond+" (?)", join(", ", columns), join(", ", append(last, listOf(after.Numbers)))))
	}
	if q.counted != nil {
		columns = append(columns, build("count(*) OVER ()"))
	}
	if s.numbers[0] == instanceOrd {
		where = append(where, q.span...)
	}
	return build("SELECT i.ord, "+item+", ? FROM ? WHERE ? ORDER BY ? ?", join(", ", columns), q.tables(s.byValue),
		allOf(slices.Concat(where, s.where, q.where)...), join(", ", sorted), limit(rows))
}

func (o order) parse(text string) (at cursor, err error) {
	if text == "" {
		return at, nil
	}
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || json.Unmarshal(data, &at) != nil || at.Sort != o.name || at.Stretch < 0 ||
		at.Stretch >= len(o.stretches) || len(at.Numbers) != len(o.stretches[at.Stretch].numbers) {
		return at, paging.BadCursor()
	}
	return at, nil
}

// list finds a page, and the total if that is asked for.
func list[T any](
	q *selection, by order, part api.Paging, total bool, show func([]found) ([]T, error),
) (api.Page[T], error) {
	var page api.Page[T]
	if err := q.narrow(); err != nil {
		return page, err
	}
	// Few rows are all fetched for the sort, and are counted on the way.
	if total && q.narrowed != "" && len(by.stretches) == 1 && !by.stretches[0].byValue && part.Cursor == "" {
		q.counted = new(int)
	}
	rows, next, err := q.page(by, part)
	if err != nil {
		return page, err
	}
	page.Total = q.counted
	if total && page.Total == nil {
		page.Total = new(len(rows))
		if next != "" || part.Cursor != "" {
			*page.Total, err = q.total()
		}
		if err != nil {
			return page, err
		}
	}
	page.Next = next
	page.Items, err = show(rows)
	return page, err
}
