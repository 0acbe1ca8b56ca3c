package stores

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// SecretKeyFile is the name of the file, in the data folder, that SecretKey keeps.
const SecretKeyFile = "secret-key"

// SecretKey gives the key of a server that was told of none. Beside the embedded log, which must be open so that the
// folder is this process's own, it is made once and kept. Nodes that share a log must be given one, so there it is
// empty.
func SecretKey(logURL, data string) (string, error) {
	fresh := rand.Text() + rand.Text()
	switch logURL {
	case Memory:
		return fresh, nil
	case "":
	default:
		return "", nil
	}
	path := filepath.Join(data, SecretKeyFile)
	kept, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		kept = []byte(fresh + "\n")
		err = writeDurably(path, kept)
	}
	if err != nil {
		return "", fmt.Errorf("keep the secret key: %w", err)
	}
	return strings.TrimSpace(string(kept)), nil
}

// writeDurably leaves the whole file or none, also when the power fails.
func writeDurably(path string, content []byte) error {
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	err = errors.Join(err, file.Sync(), file.Close())
	if err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	_ = folder.Sync() // Windows cannot sync a folder.
	return folder.Close()
}
