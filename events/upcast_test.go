package events

import (
	"bytes"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/model"
)

func TestEveryOlderSchemaReadsAsTheNewest(t *testing.T) {
	rename := func(data []byte) ([]byte, error) {
		return bytes.Replace(data, []byte(`"line"`), []byte(`"text"`), 1), nil
	}
	reshapings["Logged"] = []reshaping{{format: 7, upcast: rename}, {format: 8}}
	t.Cleanup(func() { delete(reshapings, "Logged") })

	for schema, stored := range map[int]struct {
		data   string
		format int
	}{1: {`{"line":"hi"}`, 1}, 2: {`{"text":"hi"}`, 7}, 3: {`{"text":"hi"}`, 8}} {
		e := Event{Type: "Logged", Schema: schema, Data: []byte(stored.data)}
		fact, err := Decode(&e)
		if err != nil || fact.(*Logged).Text != "hi" || string(e.Data) != stored.data || FormatOf(&e) != stored.format {
			t.Errorf("schema %d gave %+v, %v, and needs format %d", schema, fact, err, FormatOf(&e))
		}
	}
	written, err := Chain("t/instance/i", Tail{}, Stamp{}, []Fact{&Logged{}, &TimerFired{}})
	if err != nil || written[0].Schema != 3 || written[1].Schema != 1 {
		t.Errorf("wrote %+v, %v", written, err)
	}
}

func TestNothingNeedsAFormatPastTheReleases(t *testing.T) {
	for _, name := range Types() {
		if format := FormatOf(&Event{Type: name, Schema: SchemaOf(name)}); format > FormatVersion {
			t.Errorf("%s needs format %d", name, format)
		}
	}
	for _, version := range modelVersions {
		if version.format > FormatVersion {
			t.Errorf("a version of models needs format %d", version.format)
		}
	}
}

func TestAModelIsStoredInTheOldestVersionThatHoldsIt(t *testing.T) {
	released := modelVersions
	t.Cleanup(func() { modelVersions = released })
	modelVersions = []modelVersion{{format: 7, neededBy: func(m *model.Model) bool { return m.Package != "" }}}

	plain, format, _ := EncodeModel(&model.Model{Name: "<a>"})
	if string(plain) != `{"name":"<a>","nodes":null,"lines":null}`+"\n" || format != FirstFormat {
		t.Errorf("stored %s in format %d", plain, format)
	}
	newer, format, _ := EncodeModel(&model.Model{Package: "p"})
	if read, err := DecodeModel(newer); err != nil || read.Package != "p" || format != 7 {
		t.Errorf("%s in format %d reads as %+v, %v", newer, format, read, err)
	}
	modelVersions = nil
	if _, err := DecodeModel(newer); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("an older release reads %s: %v", newer, err)
	}
}

func TestAStoredModelIsNeverReadInPart(t *testing.T) {
	if read, err := DecodeModel([]byte(`{"nodes":[{"id":"a","type":"task","colour":"red"}]}`)); err == nil {
		t.Errorf("read as %+v", read)
	}
}
