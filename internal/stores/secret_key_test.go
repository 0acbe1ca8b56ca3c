package stores

import (
	"os"
	"testing"
)

func TestASecretKeyIsMadeOnceAndOnlyBesideTheEmbeddedLog(t *testing.T) {
	data := t.TempDir()
	shared, err := SecretKey("postgres://db.example/flowledger", data)
	left, _ := os.ReadDir(data)
	if shared != "" || err != nil || len(left) != 0 {
		t.Errorf("beside a shared log: %q, %v, and the files %v", shared, err, left)
	}
	first, err := SecretKey("", data)
	second, _ := SecretKey("", data)
	elsewhere, _ := SecretKey("", t.TempDir())
	if err != nil || len(first) < 32 || second != first || elsewhere == first {
		t.Errorf("got %q, then %q, and %q in another folder: %v", first, second, elsewhere, err)
	}
}
