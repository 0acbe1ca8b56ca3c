package deploy

import (
	"path/filepath"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats"
)

var packageFormats = map[string]string{"package.json": "json", "package.yaml": "yaml", "package.yml": "yaml"}

func (f File) packageFormat() string { return packageFormats[strings.ToLower(filepath.Base(f.Path))] }

func (f File) isPackage() bool { return f.packageFormat() != "" }

// readPackage names a package without an id after its folder.
func (f File) readPackage() (api.Package, error) {
	pkg, err := formats.ReadPackage(api.File{Source: f.Source, Format: f.packageFormat()})
	if err != nil || pkg.ID != "" {
		return pkg, err
	}
	path, err := filepath.Abs(f.Path)
	pkg.ID = filepath.Base(filepath.Dir(path))
	return pkg, err
}
