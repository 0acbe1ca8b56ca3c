package scim

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// selection says which attributes of a resource a client wants. With neither list it is all of them.
type selection struct{ Attributes, ExcludedAttributes []string }

func (c *call) selection() selection {
	names := func(key string) []string {
		return strings.FieldsFunc(strings.Join(c.request.URL.Query()[key], ","),
			func(r rune) bool { return r == ',' || r == ' ' })
	}
	return selection{names("attributes"), names("excludedAttributes")}
}

// keyPath gives the keys that lead to an attribute, in lower case, each followed by a slash.
func keyPath(name string) string {
	name, prefix := strings.ToLower(name), ""
	if rest, extended := strings.CutPrefix(name, strings.ToLower(enterpriseSchema)); extended {
		name, prefix = strings.TrimPrefix(rest, ":"), strings.ToLower(enterpriseSchema)+"/"
	}
	name = name[strings.LastIndex(name, ":")+1:]
	if name == "" {
		return prefix
	}
	return prefix + strings.ReplaceAll(name, ".", "/") + "/"
}

// includes reports whether any of the attribute at a key path is wanted.
func (s selection) includes(path string) bool {
	covers := func(name string) bool { return strings.HasPrefix(path, keyPath(name)) }
	touches := func(name string) bool { return covers(name) || strings.HasPrefix(keyPath(name), path) }
	return path == "id/" || path == "schemas/" ||
		!slices.ContainsFunc(s.ExcludedAttributes, covers) &&
			(len(s.Attributes) == 0 || slices.ContainsFunc(s.Attributes, touches))
}

// render writes what is wanted of a resource.
func render[T any](resource T, s selection) (json.RawMessage, error) {
	whole, err := json.Marshal(resource)
	if err != nil || len(s.Attributes)+len(s.ExcludedAttributes) == 0 {
		return whole, err
	}
	return s.prune(whole, "")
}

func (s selection) prune(value json.RawMessage, path string) (pruned json.RawMessage, err error) {
	var list []json.RawMessage
	if json.Unmarshal(value, &list) == nil {
		for i := range list {
			list[i], err = s.prune(list[i], path)
			if err != nil {
				return nil, err
			}
		}
		return json.Marshal(list)
	}
	var parts map[string]json.RawMessage
	if json.Unmarshal(value, &parts) == nil {
		for key, part := range parts {
			below := path + strings.ToLower(key) + "/"
			if !s.includes(below) {
				delete(parts, key)
				continue
			}
			parts[key], err = s.prune(part, below)
			if err != nil {
				return nil, err
			}
		}
		return json.Marshal(parts)
	}
	return value, nil
}

// sendResource answers with one that was read, created or changed.
func sendResource[T any](c *call, resource T, location string) error {
	body, err := render(resource, c.selection())
	if err != nil {
		return err
	}
	status := http.StatusOK
	if c.request.Method == http.MethodPost {
		status = http.StatusCreated
		c.writer.Header().Set("Location", location)
	}
	send(c, status, body)
	return nil
}
