package page

import (
	"bufio"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/match3-sim/match3/internal/check/devicetest"
)

// browser is a tab of headless Chromium, driven by the DevTools protocol over a pipe. The test needs
// a handful of its commands, and the Go libraries for it take minutes to compile.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	calls    int
	loaded   bool
	// complaints has every console message and uncaught error, and requests every address asked for.
	complaints, requests []string
}

type object = map[string]any

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("this needs Chromium on the PATH, as from Debian's chromium-headless-shell")
	return ""
}

func openBrowser(t *testing.T) *browser {
	args := []string{
		"--headless", "--remote-debugging-pipe", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + t.TempDir(),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root otherwise.
	}
	// The deadline only turns a hang into a failure.
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	chromium := exec.CommandContext(ctx, findChromium(t), args...)
	theirCommands, commands, err := os.Pipe()
	devicetest.Check(t, err)
	replies, theirReplies, err := os.Pipe()
	devicetest.Check(t, err)
	chromium.ExtraFiles, chromium.SysProcAttr = []*os.File{theirCommands, theirReplies}, &syscall.SysProcAttr{Setpgid: true}
	chromium.Cancel = func() error { return syscall.Kill(-chromium.Process.Pid, syscall.SIGKILL) }
	t.Cleanup(func() {
		cancel()
		_, _, _ = chromium.Wait(), commands.Close(), replies.Close() // It was killed.
	})
	devicetest.Check(t, chromium.Start())
	_, _ = theirCommands.Close(), theirReplies.Close() // Chromium has its own copies.

	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	tab := b.call("Target.createTarget", object{"url": "about:blank"})["targetId"]
	b.session = b.call("Target.attachToTarget", object{"targetId": tab, "flatten": true})["sessionId"].(string)
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", nil)
	}
	return b
}

type message struct {
	ID            int
	Method        string
	Params, Error json.RawMessage
	Result        object
}

func (b *browser) call(method string, params object) object {
	b.t.Helper()
	b.calls++
	command := object{"id": b.calls, "method": method, "params": params}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	devicetest.Must(b.commands.Write(append(devicetest.Must(json.Marshal(command))(b.t), 0)))(b.t)
	for {
		if reply := b.receive(); reply.ID == b.calls {
			if reply.Error != nil {
				b.t.Fatalf("%s: %s", method, reply.Error)
			}
			return reply.Result
		}
	}
}

func (b *browser) receive() (m message) {
	data := devicetest.Must(b.replies.ReadBytes(0))(b.t)
	devicetest.Check(b.t, json.Unmarshal(data[:len(data)-1], &m))
	switch m.Method {
	case "Page.loadEventFired":
		b.loaded = true
	case "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded":
		b.complaints = append(b.complaints, string(m.Params))
	case "Network.requestWillBeSent":
		var event struct{ Request struct{ URL string } }
		devicetest.Check(b.t, json.Unmarshal(m.Params, &event))
		b.requests = append(b.requests, event.Request.URL)
	}
	return m
}

func (b *browser) open(url string) {
	b.loaded = false
	b.call("Page.navigate", object{"url": url})
	for !b.loaded {
		b.receive()
	}
}

func (b *browser) resize(width, height int) {
	b.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
}

// evaluate returns an expression's value, once the page has been drawn.
func (b *browser) evaluate(expression string) any {
	b.t.Helper()
	const drawn = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
	reply := b.call("Runtime.evaluate", object{"expression": drawn + ".then(() => " + expression + ")", "awaitPromise": true, "returnByValue": true})
	if reply["exceptionDetails"] != nil {
		b.t.Fatalf("%s: %v", expression, reply["exceptionDetails"])
	}
	return reply["result"].(object)["value"]
}

// click presses the mouse on the middle of an element, so it fails on one that something covers.
func (b *browser) click(element string) {
	b.t.Helper()
	box := b.evaluate("(" + element + ".scrollIntoView({block: 'center'}), " + element + ".getBoundingClientRect().toJSON())").(object)
	x, y := box["x"].(float64)+box["width"].(float64)/2, box["y"].(float64)+box["height"].(float64)/2
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", object{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
}
