package blobs

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/flowledger/flowledger/api"
)

func TestAChangedFileIsNeverGivenWhole(t *testing.T) {
	for _, original := range []string{"", "a", strings.Repeat("ab", 5000)} {
		digest := sha256.Sum256([]byte(original))
		file := api.Attachment{Size: int64(len(original)), SHA256: hex.EncodeToString(digest[:])}
		if err := iotest.TestReader(Checked(strings.NewReader(original), file), []byte(original)); err != nil {
			t.Error(err)
		}
		for _, stored := range []string{"", original + "x", original[:len(original)/2], strings.ToUpper(original)} {
			given, err := io.ReadAll(Checked(iotest.OneByteReader(strings.NewReader(stored)), file))
			if stored != original && (!errors.Is(err, ErrChanged) || len(given) >= max(1, len(original))) {
				t.Errorf("%d bytes stored for %d give %d and %v", len(stored), len(original), len(given), err)
			}
		}
	}
}
