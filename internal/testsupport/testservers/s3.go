package testservers

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// S3Server is rclone's, which checks signatures.
type S3Server struct {
	// URL is that of an empty bucket, with its credentials, and Folder holds the bucket's objects.
	URL, Folder string
	process
}

// S3 starts a server that ends with the test.
func S3(t testing.TB) *S3Server {
	t.Helper()
	server, address, dir := program(t, "rclone"), "127.0.0.1:"+FreePort(t), t.TempDir()
	s := &S3Server{URL: "s3://key:se%2Fcret@bucket?endpoint=http://" + address, Folder: filepath.Join(dir, "bucket")}
	must(t, os.Mkdir(s.Folder, 0o700))
	s.process = process{
		t: t, quit: syscall.SIGKILL,
		command: func() *exec.Cmd {
			return exec.Command(server, "serve", "s3", dir, "--addr", address, "--auth-key", "key,se/cret", "--config", "")
		},
		ready: func() error {
			connection, err := net.Dial("tcp", address)
			if err != nil {
				return err
			}
			return connection.Close()
		},
	}
	t.Cleanup(s.stop)
	s.Start()
	return s
}
