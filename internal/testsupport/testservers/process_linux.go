package testservers

import (
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func dieWithParent(cmd *exec.Cmd, signal syscall.Signal) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Pdeathsig = signal
}

// killWithChildren finds the children one by one, since PostgreSQL's leave its process group.
func killWithChildren(parent *os.Process) {
	if parent.Signal(syscall.SIGSTOP) != nil {
		return
	}
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", parent.Pid))
	for child := range strings.FieldsSeq(string(children)) {
		if pid, err := strconv.Atoi(child); err == nil {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
	_ = parent.Kill()
}

// unprivileged has a command of root's run as the user postgres, who gets its directory.
func unprivileged(t testing.TB, cmd *exec.Cmd) {
	if owner := serverUser(t); owner != nil {
		handOver(t, cmd.Dir)
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: owner}
	}
}

// handOver gives a file to the user whom servers run as.
func handOver(t testing.TB, path string) {
	if owner := serverUser(t); owner != nil {
		must(t, os.Chown(path, int(owner.Uid), int(owner.Gid)))
	}
}

// serverUser is nil unless the tests run as root, which PostgreSQL and PgBouncer refuse to be.
func serverUser(t testing.TB) *syscall.Credential {
	if os.Geteuid() != 0 {
		return nil
	}
	owner, err := user.Lookup("postgres")
	must(t, err)
	uid, _ := strconv.Atoi(owner.Uid)
	gid, _ := strconv.Atoi(owner.Gid)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}
