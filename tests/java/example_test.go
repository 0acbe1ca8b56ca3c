package java_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func TestTheExampleRunsAsTheManualHasIt(t *testing.T) {
	repository, dir := installedRepository(t), filepath.Join(copySources(t), "..", "..")
	address, binary := "127.0.0.1:"+testservers.FreePort(t), testservers.Flowledger(t)
	command := func(name string, arguments ...string) *exec.Cmd {
		c := exec.CommandContext(t.Context(), name, arguments...)
		c.Dir, c.Stderr = dir, t.Output()
		c.Env = append(os.Environ(), "FLOWLEDGER_LISTEN="+address, "FLOWLEDGER_SERVER=http://"+address,
			"MAVEN_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dmaven.repo.local="+repository)
		return c
	}
	start := func(c *exec.Cmd) {
		OK(t, c.Start())
		t.Cleanup(func() { _ = c.Wait() }) // The test's end kills it.
	}
	start(command(binary, "serve"))
	OK(t, command(binary, "ready", "--wait", "1m").Run())

	manual := Must(os.ReadFile("../../docs/java.md"))
	line := regexp.MustCompile(`(FLOWLEDGER_TOKEN=\$\(.*\)) (mvn [^\r\n]*)`).FindStringSubmatch(string(manual))
	example := command("bash", "-c", line[1]+" exec "+line[2]+" --offline")
	said := bufio.NewScanner(Must(example.StdoutPipe()))
	start(example)
	for said.Scan() && !strings.Contains(said.Text(), "Lin has asked") {
		t.Log(said.Text())
	}
	Contains(t, said.Text(), "flowledger inbox --user mia")
}
