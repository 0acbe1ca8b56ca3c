package native

import (
	"cmp"
	"slices"
)

// equals reports whether two parts of outlines are the same.
func (v *value) equals(other *value) bool {
	return v.kind == other.kind && v.text == other.text && v.implied == other.implied &&
		slices.EqualFunc(v.items, other.items, (*value).equals) &&
		slices.EqualFunc(v.members, other.members,
			func(a, b member) bool { return a.key == b.key && a.value.equals(b.value) })
}

// likeness is higher the surer it is that one item of a list has become the other.
func likeness(before, after *value) int {
	same := func(key string) bool {
		return before.get(key).kind != null && before.get(key).text == after.get(key).text
	}
	switch {
	case before.equals(after), same("id"), same("name") && before.get("id").kind == null:
		return 8
	case same("from"):
		return 3
	case same("to"), same("label"):
		return 2
	}
	return 1
}

// align gives, for each item of a list, the index of the item that it was before, or -1 if it is new.
func align(before, after []*value) []int {
	was := slices.Repeat([]int{-1}, len(after))
	first, lastBefore, lastAfter := 0, len(before), len(after)
	for first < min(lastBefore, lastAfter) && before[first].equals(after[first]) {
		was[first] = first
		first++
	}
	for first < min(lastBefore, lastAfter) && before[lastBefore-1].equals(after[lastAfter-1]) {
		lastBefore, lastAfter = lastBefore-1, lastAfter-1
		was[lastAfter] = lastBefore
	}
	rest := pairUp(before[first:lastBefore], after[first:lastAfter])
	for i, index := range rest {
		if index >= 0 {
			was[first+i] = first + index
		}
	}
	return was
}

// pairUp takes the likeliest pairs first, so an item that has only moved is found wherever it went.
func pairUp(before, after []*value) []int {
	type pair struct{ before, after, likeness int }
	was, taken := slices.Repeat([]int{-1}, len(after)), make([]bool, len(before))
	byID := map[string]int{}
	for i, item := range slices.Backward(before) {
		byID[item.get("id").text] = i
	}
	for j, item := range after {
		id := item.get("id").text
		if i, found := byID[id]; found && id != "" && !taken[i] {
			was[j], taken[i] = i, true
		}
	}
	var pairs []pair
	for j := range after {
		for i := 0; was[j] < 0 && i < len(before); i++ {
			if !taken[i] {
				pairs = append(pairs, pair{i, j, likeness(before[i], after[j])})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, p := range pairs {
		if was[p.after] < 0 && !taken[p.before] {
			was[p.after], taken[p.before] = p.before, true
		}
	}
	return was
}
