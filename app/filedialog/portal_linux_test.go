package filedialog

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/prop"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// privateBus makes the session's bus a new one, which can start no service, and so no real portal.
func privateBus(t *testing.T) {
	if _, err := exec.LookPath("dbus-daemon"); err != nil {
		t.Skip("dbus-daemon is not installed; make test installs it")
	}
	folder := t.TempDir()
	config := filepath.Join(folder, "bus.conf")
	check(t, os.WriteFile(config, []byte(`<busconfig><listen>unix:path=`+folder+`/bus</listen>
		<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`), 0o600))
	daemon := exec.CommandContext(t.Context(), "dbus-daemon", "--config-file="+config, "--print-address")
	out, err := daemon.StdoutPipe()
	check(t, err)
	check(t, daemon.Start())
	t.Cleanup(func() { _ = daemon.Wait() }) // It is killed.
	address, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", strings.TrimSpace(address))
}

type portalCall struct {
	method, parent, title string
	options               map[string]dbus.Variant
}

// mockPortal responds before its method returns, unless the status is negative.
func mockPortal(t *testing.T, status int, uris ...string) <-chan portalCall {
	privateBus(t)
	bus, err := connect()
	check(t, err)
	t.Cleanup(func() { check(t, bus.Close()) })
	calls := make(chan portalCall, 1)
	methods := map[string]any{}
	for _, method := range []string{"OpenFile", "SaveFile"} {
		methods[method] = func(parent, title string, options map[string]dbus.Variant) (dbus.ObjectPath, *dbus.Error) {
			calls <- portalCall{method, parent, title, options}
			const request = portalPath + "/request/mine"
			err := bus.Emit(portalPath+"/request/other", requestInterface+".Response", uint32(0), map[string]any{"uris": []string{"file:///other"}})
			if status >= 0 {
				err = errors.Join(err, bus.Emit(request, requestInterface+".Response", uint32(status), map[string]any{"uris": uris}))
			}
			if err != nil {
				return "", dbus.MakeFailedError(err)
			}
			return request, nil
		}
	}
	check(t, bus.ExportMethodTable(methods, portalPath, chooserInterface))
	_, err = prop.Export(bus, portalPath, prop.Map{chooserInterface: {"version": {Value: uint32(3)}}})
	check(t, err)
	_, err = bus.RequestName(portalName, 0)
	check(t, err)
	return calls
}

func TestThereAreNoDialogsWithoutAPortal(t *testing.T) {
	if privateBus(t); System(t.Context()) != nil {
		t.Error("a bus with no portal has dialogs")
	}
	if t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(t.TempDir(), "absent")); System(t.Context()) != nil {
		t.Error("a session with no bus has dialogs")
	}
}

func TestThePortalGetsTheRequest(t *testing.T) {
	calls := mockPortal(t, 0, "file:///data/a%20b+c.csv")
	r := Request{Title: "Open", Folder: "/data", Parent: 0x2a, Types: []Type{{"Cells", []string{".h5ad", ".csv"}}, {Name: "All"}}}
	for _, want := range []string{"OpenFile", "SaveFile"} {
		got, err := System(t.Context())(t.Context(), r)
		if got != "/data/a b+c.csv" || err != nil {
			t.Fatalf("chose %q: %v", got, err)
		}
		call := <-calls
		name, _ := call.options["current_name"].Value().(string)
		folder, _ := call.options["current_folder"].Value().([]byte)
		if call.method != want || call.parent != "x11:2a" || call.title != "Open" || name != r.Name || string(folder) != "/data\x00" {
			t.Errorf("the portal got %v", call)
		}
		var filters []filter
		if check(t, call.options["filters"].Store(&filters)); dbus.SignatureOf(filters).String() != "a(sa(us))" {
			t.Errorf("the filters have the signature %v", dbus.SignatureOf(filters))
		}
		for file, want := range map[string]bool{"pbmc.h5ad": true, "PBMC.H5AD": true, "pbmc.h5": false} {
			listed, _ := path.Match(filters[0].Patterns[0].Text, file)
			if all, _ := path.Match(filters[1].Patterns[0].Text, file); listed != want || !all {
				t.Errorf("%v is wrong about %s", filters, file)
			}
		}
		r.Name = "suggested.csv"
	}
}

func TestADialogMayEndWithNoFile(t *testing.T) {
	for status, wantError := range []bool{true, false, false} {
		mockPortal(t, status, "sftp://elsewhere/a.csv")
		if got, err := choose(t.Context(), Request{}); got != "" || (err != nil) != wantError {
			t.Errorf("status %d gives %q and %v", status, got, err)
		}
	}
	calls := mockPortal(t, -1)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-calls
		cancel()
	}()
	if _, err := choose(ctx, Request{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gives %v", err)
	}
}
