package values

import (
	"slices"
	"strings"
)

// SplitList reads a list that a person has typed, with lines, commas, semicolons or bars between its members, in
// English or Chinese punctuation. It is never nil.
func SplitList(text string) []string {
	members := []string{}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;|\n，；、", r) }) {
		member := strings.TrimSpace(part)
		if member != "" {
			members = append(members, member)
		}
	}
	return members
}

// Union appends what list does not hold yet, in order.
func Union[T comparable](list, more []T) []T {
	const few = 8
	if len(more) > few {
		seen := SetOf(list)
		for _, member := range more {
			if !seen[member] {
				list, seen[member] = append(list, member), true
			}
		}
		return list
	}
	for _, member := range more {
		if !slices.Contains(list, member) {
			list = append(list, member)
		}
	}
	return list
}

// SetOf holds a list's members.
func SetOf[T comparable](list []T) map[T]bool {
	set := make(map[T]bool, len(list))
	for _, member := range list {
		set[member] = true
	}
	return set
}
