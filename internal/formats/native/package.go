package native

import (
	"encoding/json"
	"reflect"

	"github.com/flowledger/flowledger/api"
)

// ReadPackage reads a package in the spelling named, "json" or "yaml". An
// unknown key is an error, since a package has no draft that could keep a warning.
func ReadPackage(source []byte, format string) (pkg api.Package, err error) {
	parse := parseYAML
	// JSON is nearly YAML, but for its tabs and some of its escapes.
	if format == JSON.Format() || json.Valid(decode(source)) {
		parse = parseJSON
	}
	root, err := read(source, parse)
	if err != nil {
		return pkg, err
	}
	if root.kind != object {
		return pkg, syntaxError(root.line,
			`a package is an object with "start", and perhaps "id", "name", "data" and "participants", not %s`, root.kind)
	}
	err = (&binder{strict: true}).set(reflect.ValueOf(&pkg).Elem(), root, "the package")
	return pkg, err
}
