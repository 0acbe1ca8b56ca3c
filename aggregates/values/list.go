package values

import "strings"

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
