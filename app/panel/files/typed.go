package files

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/unroll-app/unroll/app/filedialog"
)

// inFolder joins a folder and a name, and keeps the separator if the name is empty.
func inFolder(folder, name string) string {
	const separator = string(filepath.Separator)
	return strings.TrimSuffix(filepath.Clean(folder), separator) + separator + name
}

// typedPath returns the path that was typed or pasted into a field that began with a folder.
// A whole path takes the folder's place, and any other is relative to it.
func typedPath(folder, text string) string {
	if _, err := os.Lstat(text); err == nil && filepath.IsAbs(text) {
		return text // A real name may have quotes or spaces at its ends.
	}
	text = filedialog.PathOf(unquoted(strings.TrimPrefix(strings.TrimSpace(text), inFolder(folder, ""))))
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(text, "~") && (len(text) == 1 || os.IsPathSeparator(text[1])) {
		return home + text[1:]
	} else if filepath.IsAbs(text) {
		return text
	}
	return inFolder(folder, text)
}

// unquoted drops the spaces and the pair of quotes that come with a path from a file manager, a terminal or a document.
func unquoted(text string) string {
	text = strings.TrimSpace(text)
	for _, quotes := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}} {
		rest, opened := strings.CutPrefix(text, quotes[0])
		if inner, closed := strings.CutSuffix(rest, quotes[1]); opened && closed {
			return inner
		}
	}
	return text
}
