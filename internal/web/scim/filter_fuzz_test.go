package scim

import (
	"testing"
)

func FuzzAFilterIsReadOrRefused(f *testing.F) {
	f.Add(`userName eq "lin" and not (emails[type eq "work" or value co "@"] pr)`)
	f.Add(`urn:ietf:params:scim:schemas:core:2.0:User:active ne true`)
	f.Fuzz(func(t *testing.T, text string) {
		read, err := parseFilter(text)
		if read != nil && err != nil {
			t.Errorf("it is both read and refused: %v", err)
		}
		if read != nil && read.holds(func(leaf) []string { return []string{"lin", ""} }) && len(read.leaves) == 0 &&
			text != "" {
			t.Error("it holds, and asks about nothing")
		}
	})
}
