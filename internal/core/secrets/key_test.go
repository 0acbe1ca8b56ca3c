package secrets

import (
	"errors"
	"strings"
	"testing"
)

func TestASecretOpensOnlyWithItsKeyAndForItsOwner(t *testing.T) {
	key, _ := NewKey(strings.Repeat("k", 32))
	same, _ := NewKey(strings.Repeat("k", 32))
	other, _ := NewKey(strings.Repeat("k", 33))
	sealed, err := key.Seal("t/connection/erp", "zymosis")
	again, _ := key.Seal("t/connection/erp", "zymosis")
	if err != nil || sealed == again || strings.Contains(sealed, "zymosis") {
		t.Fatalf("sealed as %q and %q: %v", sealed, again, err)
	}
	opened, err := same.Open("t/connection/erp", sealed)
	if opened != "zymosis" {
		t.Errorf("opened as %q: %v", opened, err)
	}
	for name, open := range map[string]func() (string, error){
		"another key":    func() (string, error) { return other.Open("t/connection/erp", sealed) },
		"no key":         func() (string, error) { return (*Key)(nil).Open("t/connection/erp", sealed) },
		"another tenant": func() (string, error) { return key.Open("u/connection/erp", sealed) },
		"cut short":      func() (string, error) { return key.Open("t/connection/erp", sealed[:7]) },
	} {
		if _, err := open(); !errors.Is(err, ErrWrongKey) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAShortOrMissingKeyNamesTheVariable(t *testing.T) {
	_, short := NewKey(strings.Repeat("密", 31))
	_, missing := (*Key)(nil).Seal("t/connection/erp", "x")
	for _, err := range []error{short, missing} {
		if err == nil || !strings.Contains(err.Error(), Variable) {
			t.Errorf("got %v", err)
		}
	}
}
