package scim

import (
	"testing"
)

func FuzzAFilterIsReadOrRefused(f *testing.F) {
	f.Add(`userName eq "lin" and not (emails[type eq "work" or value co "@"] pr)`)
	f.Add(`urn:ietf:params:scim:schemas:core:2.0:User:active ne true`)
	f.Fuzz(func(t *testing.T, text string) {
		if read, err := parseFilter(text); read != nil && err != nil {
			t.Errorf("it is both read and refused: %v", err)
		}
	})
}
