package javaserial_test

import (
	"encoding/hex"
	"encoding/json"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/internal/cli/takeover/javaserial"
)

// signers is what the JDK writes for an ArrayList of "ana", "李" and "ana" again.
const signers = "aced0005737200136a6176612e7574696c2e41727261794c6973747881d21d99c7619d03000149000473697a657870" +
	"00000003770400000003740003616e61740003e69d8e71007e000278"

func fromHex(t testing.TB, text string) []byte {
	data, err := hex.DecodeString(text)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAValueIsReadExactlyOrRefusedWithItsCause(t *testing.T) {
	named := func(class string) string { return hex.EncodeToString([]byte(class)) }
	for stream, want := range map[string]string{
		signers: `["ana","李","ana"]`,
		strings.Replace(signers, named("java.util.ArrayList"), named("com.acme.OrderLines"), 1): "class com.acme.OrderLines",
		strings.Replace(signers, "71007e0002", "71007e0001", 1):                                 "holds itself",
		signers[:len(signers)-2]: "not a whole",
		signers + "70":           "not a whole",
		"7b7d":                   "not a whole",
	} {
		value, err := javaserial.Decode(fromHex(t, stream))
		got, _ := json.Marshal(value)
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzWhatIsReadCanBeAVariable(f *testing.F) {
	f.Add(fromHex(f, signers))
	f.Fuzz(func(t *testing.T, data []byte) {
		value, err := javaserial.Decode(data)
		if _, unwritable := json.Marshal(value); err == nil && unwritable != nil {
			t.Error(unwritable)
		}
	})
}
