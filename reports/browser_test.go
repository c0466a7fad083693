//go:build unix

package reports

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/internal/output"
)

// browser drives headless Chromium through its DevTools protocol, over a pair of pipes.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	calls    int

	loaded bool
	// requested are the addresses that the page asked for, and complaints its errors and refusals.
	requested, complaints []string
}

func startBrowser(t *testing.T) *browser {
	program, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("install chromium to test the HTML report")
	}
	profile := must(os.MkdirTemp("", "tieout-chromium-"))
	command := exec.Command(
		program,
		"--headless",
		"--remote-debugging-pipe",
		"--user-data-dir="+profile,
		"--host-resolver-rules=MAP * ~NOTFOUND",
		"--disable-gpu",
		"--disable-quic",
		"--no-first-run",
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-sync",
	)
	if os.Geteuid() == 0 {
		command.Args = append(command.Args, "--no-sandbox") // it will not start as root otherwise
	}
	pipe := func() [2]*os.File {
		read, write, err := os.Pipe()
		return must([2]*os.File{read, write}, err)
	}
	in, out := pipe(), pipe()
	command.ExtraFiles = []*os.File{in[0], out[1]}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	_, _, _ = in[0].Close(), out[1].Close(), out[0].SetReadDeadline(time.Now().Add(3*time.Minute))
	t.Cleanup(func() {
		_, _ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL), command.Wait()
		_, _, _ = in[1].Close(), out[0].Close(), os.RemoveAll(profile)
	})
	b := &browser{t: t, commands: in[1], replies: bufio.NewReader(out[0])}
	target := b.call("Target.createTarget", params{"url": "about:blank"})
	attached := b.call("Target.attachToTarget", params{"targetId": target["targetId"], "flatten": true})
	b.session = fmt.Sprint(attached["sessionId"])
	for _, domain := range []string{"Page", "Network", "Log", "Runtime"} {
		b.call(domain+".enable", params{})
	}
	laptop := params{"width": 1366, "height": 768, "deviceScaleFactor": 1, "mobile": false}
	b.call("Emulation.setDeviceMetricsOverride", laptop)
	return b
}

type params = map[string]any

type message struct {
	ID            int
	Method        string
	Params        json.RawMessage
	Result, Error params
}

func (b *browser) next() (m message) {
	data, err := b.replies.ReadBytes(0)
	if err != nil || json.Unmarshal(data[:len(data)-1], &m) != nil {
		b.t.Fatalf("Chromium stopped answering: %v", err)
	}
	switch m.Method {
	case "Page.loadEventFired":
		b.loaded = true
	case "Network.requestWillBeSent":
		var sent struct{ Request struct{ URL string } }
		if address := must(&sent, json.Unmarshal(m.Params, &sent)).Request.URL; !strings.HasPrefix(address, "data:") {
			b.requested = append(b.requested, address)
		}
	case "Log.entryAdded", "Runtime.exceptionThrown":
		b.complaints = append(b.complaints, string(m.Params))
	}
	return m
}

func (b *browser) call(method string, p params) params {
	b.calls++
	command := params{"id": b.calls, "method": method, "params": p}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	must(b.commands.Write(append(must(json.Marshal(command)), 0)))
	for {
		if m := b.next(); m.ID == b.calls {
			if m.Error != nil || m.Result["exceptionDetails"] != nil {
				b.t.Fatalf("%s %v: %v %v", method, p, m.Error, m.Result)
			}
			return m.Result
		}
	}
}

// open shows a document, runs a test on it, and checks that it asked for nothing but itself.
func (b *browser) open(d *Document, test func()) {
	path := filepath.Join(b.t.TempDir(), "report.html")
	if err := writeFile(b.t.Context(), path, output.HTML, d, nil); err != nil {
		b.t.Fatal(err)
	}
	address := (&url.URL{Scheme: "file", Path: path}).String()
	b.loaded, b.requested = false, nil
	for b.call("Page.navigate", params{"url": address}); !b.loaded; {
		b.next()
	}
	test()
	if len(b.requested) != 1 || b.requested[0] != address || len(b.complaints) > 0 {
		b.t.Errorf("the page requested %v, and complained of %v", b.requested, b.complaints)
	}
}

// evaluate runs a script in which $ and $$ find elements, and waits for its value.
func (b *browser) evaluate(script string) string {
	const finders = "const $ = s => document.querySelector(s), $$ = s => [...document.querySelectorAll(s)];"
	expression := "{" + finders + script + "}"
	result := b.call("Runtime.evaluate", params{"expression": expression, "returnByValue": true, "awaitPromise": true})
	return fmt.Sprint(result["result"].(params)["value"])
}

func (b *browser) status() string { return b.evaluate(`$(".status").textContent`) }

// search types into the first search box, and waits for the table to follow.
func (b *browser) search(text string) {
	b.evaluate(`$("input").focus(); $("input").select();
		window.drawn = new Promise(done =>
			new MutationObserver(() => done()).observe($("tbody:not(.card *)"), {childList: true})); 0`)
	b.call("Input.insertText", params{"text": text})
	b.evaluate("drawn")
}

func (b *browser) choose(filter, option string) {
	b.evaluate(fmt.Sprintf(`const s = $("select[aria-label=%s]");
		s.selectedIndex = [...s.options].findIndex(o => o.text.startsWith(%q));
		s.dispatchEvent(new Event("change"))`, filter, option))
}

func (b *browser) click(label string) {
	b.evaluate(fmt.Sprintf(`$$("button").find(button => button.textContent === %q).click()`, label))
}

// column returns the first cells of a column of the first table.
func (b *browser) column(n, most int) string {
	const script = `[...$(".grid tbody").rows].slice(0, %d).map(row => row.cells[%d].textContent).join("|")`
	return b.evaluate(fmt.Sprintf(script, most, n))
}

// back goes a step back, and waits for the page to follow.
func (b *browser) back() {
	b.evaluate(`new Promise(done => { addEventListener("popstate", () => done(), {once: true}); history.back() })`)
}

// printed returns the text of each page, as it is laid out on paper.
func (b *browser) printed() []string {
	program, err := exec.LookPath("pdftotext")
	if err != nil && os.Getenv("CI") == "true" {
		b.t.Fatal(err)
	} else if err != nil {
		b.t.Skip("install poppler-utils to test the printed report")
	}
	data := b.call("Page.printToPDF", params{"preferCSSPageSize": true})["data"]
	command := exec.Command(program, "-layout", "-", "-")
	command.Stdin = bytes.NewReader(must(base64.StdEncoding.DecodeString(fmt.Sprint(data))))
	return strings.Split(strings.TrimSuffix(string(must(command.Output())), "\f"), "\f")
}
