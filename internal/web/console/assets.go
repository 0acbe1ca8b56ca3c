package console

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"sync"
)

//go:embed assets
var assetFiles embed.FS

// assetDigests go into the assets' addresses, so that browsers may keep them for good.
var assetDigests = sync.OnceValue(func() map[string]string {
	digests := map[string]string{}
	entries, _ := fs.ReadDir(assetFiles, "assets") // They are in the binary.
	for _, entry := range entries {
		content, _ := assetFiles.ReadFile("assets/" + entry.Name())
		digests[entry.Name()] = fmt.Sprintf("%.6x", sha256.Sum256(content))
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
	http.ServeFileFS(w, r, assetFiles, "assets/"+name)
}
