package filedialog

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/godbus/dbus/v5"
)

// These are the names of the XDG desktop portal.
const (
	portalName       = "org.freedesktop.portal.Desktop"
	portalPath       = "/org/freedesktop/portal/desktop"
	chooserInterface = "org.freedesktop.portal.FileChooser"
	requestInterface = "org.freedesktop.portal.Request"
)

// System returns the desktop portal's dialogs, or nil if it has none. It may wait for the portal to start.
func System(ctx context.Context) Chooser {
	bus, err := connect()
	if err != nil {
		return nil
	}
	defer bus.Close()
	if bus.Object(portalName, portalPath).CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", 0, chooserInterface, "version").Err != nil {
		return nil
	}
	return choose
}

// connect joins the session's bus, and starts none.
func connect() (*dbus.Conn, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil, err
	}
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err != nil {
		return nil, errors.Join(err, bus.Close())
	}
	return bus, nil
}

func choose(ctx context.Context, r Request) (string, error) {
	bus, err := connect()
	if err != nil {
		return "", err
	}
	defer bus.Close() // The portal closes the dialog of a caller that has left.
	// The response may come before the call returns, so listening begins first.
	signals := make(chan *dbus.Signal, 8)
	bus.Signal(signals)
	if err := bus.AddMatchSignal(dbus.WithMatchSender(portalName), dbus.WithMatchInterface(requestInterface)); err != nil {
		return "", err
	}
	method, parent := ".OpenFile", ""
	if r.Name != "" {
		method = ".SaveFile"
	}
	if r.Parent != 0 {
		parent = fmt.Sprintf("x11:%x", r.Parent)
	}
	var request dbus.ObjectPath
	if err := bus.Object(portalName, portalPath).CallWithContext(ctx, chooserInterface+method, 0, parent, r.Title, options(r)).Store(&request); err != nil {
		return "", err
	}
	for {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case signal, open := <-signals:
			if !open {
				return "", errors.New("the desktop session has ended")
			} else if signal.Path == request {
				return chosen(signal)
			}
		}
	}
}

// filter and pattern have the portal's layout. A pattern of kind 0 is a glob.
type (
	filter struct {
		Name     string
		Patterns []pattern
	}
	pattern struct {
		Kind uint32
		Text string
	}
)

func options(r Request) map[string]any {
	var filters []filter
	for _, t := range r.Types {
		f := filter{Name: t.Name}
		for _, extension := range t.Extensions {
			f.Patterns = append(f.Patterns, pattern{Text: "*" + inEitherCase(extension)})
		}
		if f.Patterns == nil {
			f.Patterns = []pattern{{Text: "*"}}
		}
		filters = append(filters, f)
	}
	o := map[string]any{"handle_token": rand.Text(), "current_folder": []byte(r.Folder + "\x00"), "filters": filters}
	if r.Name != "" {
		o["current_name"] = r.Name
	}
	return o
}

// inEitherCase returns a glob that also matches capitals, which the portal's own do not.
func inEitherCase(text string) string {
	var glob strings.Builder
	for _, letter := range text {
		if unicode.IsLower(letter) {
			fmt.Fprintf(&glob, "[%c%c]", letter, unicode.ToUpper(letter))
		} else {
			glob.WriteRune(letter)
		}
	}
	return glob.String()
}

// chosen reads a response. Portals report a dialog that was closed as they do a failure, so either is a cancellation.
func chosen(response *dbus.Signal) (string, error) {
	var (
		status  uint32
		results map[string]dbus.Variant
	)
	if err := dbus.Store(response.Body, &status, &results); err != nil || status != 0 {
		return "", err
	}
	uris, _ := results["uris"].Value().([]string)
	if len(uris) == 0 || !strings.HasPrefix(uris[0], "file://") {
		return "", errors.New("it chose no local file")
	}
	return PathOf(uris[0]), nil
}
