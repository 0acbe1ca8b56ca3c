package console

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"
)

//go:embed assets
var assetFiles embed.FS

func assetDigest(content []byte) string { return fmt.Sprintf("%.6x", sha256.Sum256(content)) }

var scriptImport = regexp.MustCompile(`"\./[a-z_]+\.js"`)

// readAsset gives an asset as it is served: a script imports others by their digests.
func readAsset(name string) []byte {
	content, _ := assetFiles.ReadFile("assets/" + name) // They are in the binary.
	return scriptImport.ReplaceAllFunc(content, func(quoted []byte) []byte {
		imported := strings.TrimPrefix(strings.Trim(string(quoted), `"`), "./")
		return fmt.Appendf(nil, `"./%s?v=%s"`, imported, assetDigest(readAsset(imported)))
	})
}

// assetDigests go into the assets' addresses, so that browsers may keep them for good.
var assetDigests = sync.OnceValue(func() map[string]string {
	digests := map[string]string{}
	entries, _ := fs.ReadDir(assetFiles, "assets") // They are in the binary.
	for _, entry := range entries {
		digests[entry.Name()] = assetDigest(readAsset(entry.Name()))
	}
	return digests
})

func assetAddress(name string) string { return path("assets", name) + "?v=" + assetDigests()[name] }

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	digest, exists := assetDigests()[name]
	if !exists {
		http.NotFound(w, r)
		return
	}
	// During an upgrade, a page from one node may ask another for its assets.
	if r.URL.Query().Get("v") == digest {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(readAsset(name)))
}
