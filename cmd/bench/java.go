package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

//go:embed Leave.java
var javaSource string

// javaWarmUp is by task. Under load on two cores, a JVM takes over a minute to compile an engine.
var javaWarmUp = map[task]time.Duration{"": 100 * time.Second, readInbox: 20 * time.Second}

// javaLibraries is where scripts/install-activiti puts an engine, or empty if it has not.
func javaLibraries(engine string) string {
	cache, _ := os.UserCacheDir()
	folder := filepath.Join(cache, "flowledger", "engines")
	if _, err := os.Stat(filepath.Join(folder, "installed")); err != nil {
		return ""
	}
	return filepath.Join(folder, engine, "*")
}

// onJava runs a trial on Activiti or Flowable, embedded in a JVM of its own.
func onJava(t trial) (result outcome, err error) {
	source := javaSource
	if strings.HasPrefix(t.Subject, "flowable") {
		source = strings.NewReplacer("org.activiti", "org.flowable",
			"// VENDOR", "settings.setDisableEventRegistry(true).setDisableIdmEngine(true);").Replace(source)
	}
	file, path := filepath.Join(t.Dir, "Leave.java"), t.Dir+string(os.PathListSeparator)+javaLibraries(t.Subject)
	if err := os.WriteFile(file, []byte(source), 0o644); err != nil {
		return result, err
	}
	if output, err := exec.Command("javac", "-proc:none", "-cp", path, file).CombinedOutput(); err != nil {
		return result, fmt.Errorf("%w: %s", err, output)
	}
	database, err := pgx.ParseConfig(t.Postgres)
	if err != nil {
		return result, err
	}
	address := net.JoinHostPort(database.Host, strconv.Itoa(int(database.Port)))
	arguments := []string{"-XX:+UseParallelGC", "-cp", path}
	for name, value := range map[string]string{
		"database": "jdbc:postgresql://" + address + "/" + database.Database, "pool": strconv.Itoa(t.Pool),
		"task": string(t.Task), "clients": strconv.Itoa(t.Clients), "count": strconv.Itoa(t.Count),
		"managers": strconv.Itoa(managers), "duration": fmt.Sprint(int64(t.Duration)),
		"warmUp": fmt.Sprint(int64(javaWarmUp[t.Task])), "spawned": fmt.Sprint(time.Now().UnixNano()),
	} {
		arguments = append(arguments, "-D"+name+"="+value)
	}
	java := exec.Command("java", append(arguments, "Leave")...)
	java.Env, java.Stderr = append(os.Environ(), "PGUSER="+database.User, "PGPASSWORD="+database.Password), os.Stderr
	output, err := java.Output()
	if err != nil {
		return result, err
	}
	return result, json.Unmarshal(output, &result)
}
