// Package command defines the rows of the one table from which menus, buttons,
// shortcuts and the help are made. Each part of the window lists its own.
package command

import (
	"slices"
	"strings"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/widget"
)

// Command is something that the user can ask for.
type Command struct {
	// ID names it for good, whatever its title.
	ID string
	// Menu is the menu that lists it, if any. A command with nothing else is a divider there.
	Menu       Menu
	Title, Tip string
	Key        key.Name
	Modifiers  key.Modifiers
	// Anywhere says that the key works even while a field, a menu or a dialog has the keyboard.
	Anywhere bool
	Checked  bool
	// Do is nil while it cannot be done.
	Do func()
}

// Menu is one of the top bar's menus.
type Menu int

const (
	File Menu = iota + 1
	Export
	View
)

// Shortcut spells a command's key.
func (c Command) Shortcut() string {
	name := string(c.Key)
	if c.Key == key.NameEscape {
		name = "Esc"
	}
	if c.Modifiers == 0 {
		return name
	}
	return strings.NewReplacer("-", "+", string(key.NameCommand), "Cmd").Replace(c.Modifiers.String()) + "+" + name
}

// Button returns a flat button for the command, with an icon.
func (c Command) Button(icon widget.Icon) widget.Button {
	tip := c.Tip
	if c.Key != "" {
		tip += " (" + c.Shortcut() + ")"
	}
	return widget.Button{ID: c.ID, Icon: icon, Tip: tip, Do: c.Do, On: c.Checked, Flat: true}
}

// Raised returns a button with a face, and with an icon, a text or both.
func (c Command) Raised(icon widget.Icon, text string) widget.Button {
	b := c.Button(icon)
	b.Text, b.Flat = text, false
	return b
}

// Find returns the command with an ID, which must be among them.
func Find(commands []Command, id string) Command {
	return commands[slices.IndexFunc(commands, func(c Command) bool { return c.ID == id })]
}

// If disables commands unless a condition holds.
func If(condition bool, commands []Command) []Command {
	for i := range commands {
		commands[i].Do = widget.When(condition, commands[i].Do)
	}
	return commands
}

// Flip returns an action that turns a setting on or off.
func Flip(setting *bool) func() { return func() { *setting = !*setting } }

// Table returns all commands as they stand now.
type Table func() []Command

// Items lists the commands of one menu.
func (t Table) Items(menu Menu) (items []widget.Item) {
	for _, c := range t() {
		if c.Menu == menu {
			items = append(items, widget.Item{Text: c.Title, Tip: c.Tip, Key: c.Shortcut(), Checked: c.Checked, Do: c.Do})
		}
	}
	return items
}

// filters match the presses of a command's key, if it may be used now.
func (c Command) filters(typing bool) []key.Filter {
	if c.Key == "" || typing && !c.Anywhere {
		return nil
	}
	f := key.Filter{Name: c.Key, Required: c.Modifiers}
	if c.Key == "+" || c.Key == "-" || c.Key == "0" {
		f.Optional = key.ModShift // Each needs it on some keyboard.
	}
	if c.Key == "+" {
		return []key.Filter{f, {Name: "=", Required: c.Modifiers}} // They often share a key.
	}
	return []key.Filter{f}
}

// RunShortcuts runs the commands whose keys were pressed, and reports whether there were any.
func (t Table) RunShortcuts(gtx layout.Context, u *widget.UI) (ran bool) {
	var filters []event.Filter
	for _, c := range t() {
		for _, f := range c.filters(u.Typing()) {
			filters = append(filters, f)
		}
	}
	for e := range widget.Keys(gtx, filters...) {
		pressed := func(f key.Filter) bool { return f.Name == e.Name && f.Required == e.Modifiers&^f.Optional }
		for _, c := range t() {
			if c.Do != nil && slices.ContainsFunc(c.filters(u.Typing()), pressed) {
				c.Do()
				ran = true
				break
			}
		}
	}
	return ran
}
