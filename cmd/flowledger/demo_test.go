package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

func TestTheDemoTellsAStoryAndLetsItsPeopleIn(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a server")
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	output, input := io.Pipe()
	exit := make(chan int, 1)
	go func() {
		words := []string{"demo", "--listen", "127.0.0.1:0", "--outbound", "127.0.0.1"}
		exit <- (&cli{out: input, err: t.Output()}).execute(ctx, words)
		input.Close()
	}()
	var said string
	for lines := bufio.NewScanner(output); !strings.Contains(said, "Ctrl-C") && lines.Scan(); {
		said += lines.Text() + "\n"
	}
	found := regexp.MustCompile(`(?s)as a draft.*published.*mia.* approved.*hana.* approved.*completed.*Open (\S+) ` +
		`.* password (\S+) .*DATA=(\S+)`).FindStringSubmatch(said)
	if found == nil {
		t.Fatalf("the demo said:\n%s", said)
	}
	server, err := client.New(client.Config{Server: found[1]})
	if err == nil {
		server, _, err = server.Login(ctx, "ada", found[2])
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, status := range []api.Status{
		api.StatusRunning, api.StatusCompleted, api.StatusRejected, api.StatusCancelled, api.StatusFaulted,
	} {
		if page, err := server.Instances(ctx, api.InstanceQuery{Status: status}); err != nil || len(page.Items) == 0 {
			t.Errorf("nothing is %s: %v", status, err)
		}
	}
	console, err := http.Get(found[1])
	if err != nil {
		t.Fatal(err)
	}
	console.Body.Close()
	if console.StatusCode != http.StatusOK || console.Request.URL.Path != "/sign-in" {
		t.Errorf("its address leads to %s, which answers %s", console.Request.URL, console.Status)
	}
	if _, err := server.PutConnection(ctx, "itself", api.PutConnection{URL: found[1]}); err != nil {
		t.Errorf("a listed host is refused: %v", err)
	}
	readDemoMail(t, found[1], found[2])
	stop()
	code := <-exit
	if _, err := os.Stat(found[3]); code != exitOK || err == nil {
		t.Errorf("it exited %d, and looking for its folder gave %v", code, err)
	}
}

func readDemoMail(t *testing.T, address, password string) {
	jar, _ := cookiejar.New(nil)
	browser := http.Client{Jar: jar}
	read := func(method, path, form string) string {
		request, _ := http.NewRequestWithContext(t.Context(), method, address+path, strings.NewReader(form))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		answer, err := browser.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer answer.Body.Close()
		page, _ := io.ReadAll(answer.Body)
		return string(page)
	}
	if page := read(http.MethodGet, "/demo/mail", ""); !strings.Contains(page, `name="password"`) {
		t.Errorf("a stranger is shown:\n%s", page)
	}
	read(http.MethodPost, "/sign-in", "user=ada&password="+password)
	read(http.MethodPost, "/mail", "action=test")
	page := read(http.MethodGet, "/demo/mail?text&to=ada@office.example", "")
	if !strings.Contains(page, "Mail from Flowledger reaches you") || !strings.Contains(page, address+"/me") {
		t.Errorf("the page of mail is:\n%s", page)
	}
}
