package events

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/flowledger/flowledger/model"
)

// storedModel is a model as a content stream holds it.
type storedModel struct {
	// Version is left out for version 1.
	Version int `json:"modelVersion,omitempty"`
	*model.Model
}

// EncodeModel gives a model's stored bytes, in the oldest version that can hold it, and the format that they need.
func EncodeModel(m *model.Model) (data []byte, format int, err error) {
	stored, format := storedModel{Model: m}, FirstFormat
	for i, version := range modelVersions {
		if version.neededBy(m) {
			stored.Version, format = i+2, version.format
		}
	}
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(stored)
	return buffer.Bytes(), format, err
}

// DecodeModel reads a stored model. It refuses one of a later version, of which it would keep only a part.
func DecodeModel(data []byte) (*model.Model, error) {
	stored := storedModel{Model: new(model.Model)}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&stored)
	if newest := 1 + len(modelVersions); stored.Version > newest {
		return nil, fmt.Errorf("it is of version %d, and this release reads up to version %d", stored.Version, newest)
	}
	if err != nil {
		return nil, err
	}
	return stored.Model, nil
}
