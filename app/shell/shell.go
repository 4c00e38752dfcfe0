// Package shell quotes words for this system's shell: PowerShell on Windows, and a POSIX shell elsewhere.
package shell

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Word quotes one argument, for a hint that the user adds to a command.
func Word(word string) string {
	if runtime.GOOS == "windows" {
		return powerShellWord(word)
	}
	return shellescape.Quote(word)
}

// Line returns the command that runs a program with exactly these arguments.
func Line(program string, arguments []string) string {
	if runtime.GOOS == "windows" {
		return powerShellLine(program, arguments)
	}
	return program + " " + shellescape.QuoteCommand(arguments)
}

var (
	// bare matches what neither PowerShell nor cmd.exe changes: a flag, or a word that does not start like one.
	bare = regexp.MustCompile(`^(--\w[\w=-]*|[\w./\\][\w./\\:+-]*)$`)
	// PowerShell ends a string at a curly quote too. A doubled quote, unlike an escaped one, also leaves cmd.exe inside the string.
	inString = strings.NewReplacer(`"`, `""`, "`", "``", "$", "`$", "“", "`“", "”", "`”", "„", "`„", "\n", "`n", "\r", "`r")
	// beforeQuote matches the backslashes that a Windows program would take for escapes.
	beforeQuote = regexp.MustCompile(`(\\*)("|$)`)
)

// powerShellWord uses double quotes, since cmd.exe takes those too.
func powerShellWord(word string) string {
	if bare.MatchString(word) {
		return word
	}
	return `"` + inString.Replace(word) + `"`
}

func powerShellLine(program string, arguments []string) string {
	if !slices.ContainsFunc(arguments, isGarbled) {
		return program + " " + join(arguments, powerShellWord)
	}
	// After --%, PowerShell 5 puts a variable's text on the program's command line as it is, and "Legacy" makes later versions do so.
	return fmt.Sprintf(`& { $PSNativeCommandArgumentPassing = "Legacy"; $env:UNROLL_WORDS = %s; %s "--%%" %%UNROLL_WORDS%% }`,
		powerShellWord(join(arguments, programWord)), program)
}

// isGarbled reports whether some version of PowerShell fails to pass a word on, however it is quoted.
func isGarbled(word string) bool {
	return word == "" || word == "--%" || strings.Contains(word, `"`) || strings.HasSuffix(word, `\`) && !bare.MatchString(word)
}

// programWord quotes for the rules by which a Windows program splits its command line.
func programWord(word string) string {
	if bare.MatchString(word) {
		return word
	}
	return `"` + strings.ReplaceAll(beforeQuote.ReplaceAllString(word, "$1$1$2"), `"`, `\"`) + `"`
}

func join(words []string, quote func(string) string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}
