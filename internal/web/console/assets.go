package console

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"sync"
	"time"
)

//go:embed assets
var assetFiles embed.FS

// sharedScript is the one that others import.
const sharedScript = "dom.js"

func assetDigest(content []byte) string { return fmt.Sprintf("%.6x", sha256.Sum256(content)) }

// readAsset gives an asset as it is served: a script imports the shared one by its digest.
func readAsset(name string) []byte {
	content, _ := assetFiles.ReadFile("assets/" + name) // They are in the binary.
	shared, _ := assetFiles.ReadFile("assets/" + sharedScript)
	return bytes.Replace(content, []byte(`"./`+sharedScript+`"`),
		[]byte(`"./`+sharedScript+`?v=`+assetDigest(shared)+`"`), 1)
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
