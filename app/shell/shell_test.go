package shell

import (
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const (
	before = `& { $PSNativeCommandArgumentPassing = "Legacy"; $env:UNROLL_WORDS = `
	after  = `; unroll "--%" %UNROLL_WORDS% }`
)

var lines = []struct {
	arguments []string
	windows   string
}{
	{[]string{"embed", `C:\data\birds.csv`, "--header=false", "--t", "1e-05", `D:\`}, `unroll embed C:\data\birds.csv --header=false --t 1e-05 D:\`},
	{[]string{`C:\My Data\Bob's & co (1).csv`, "a,b", "-1.5", "@a", "~", "#1", "é;|>"}, `unroll "C:\My Data\Bob's & co (1).csv" "a,b" "-1.5" "@a" "~" "#1" "é;|>"`},
	{[]string{"$(exit)", "a`b", "“x” „y", "two\nlines", "%PATH%"}, "unroll \"`$(exit)\" \"a``b\" \"`“x`” `„y\" \"two`nlines\" \"%PATH%\""},
	{[]string{"--columns", `"mass, g",$x`}, before + `"--columns ""\""mass, g\"",` + "`" + `$x"""` + after},
	{[]string{`a b\`, `c\"d`}, before + `"""a b\\"" ""c\\\""d"""` + after},
	{[]string{"", "--%", "%PATH%"}, before + `""""" ""--%"" ""%PATH%"""` + after},
}

func TestLinesForWindows(t *testing.T) {
	for _, l := range lines {
		if got := powerShellLine("unroll", l.arguments); got != l.windows {
			t.Errorf("got  %s\nwant %s", got, l.windows)
		}
	}
}

func TestShellsPassTheWordsOn(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs printf")
	}
	for shell, line := range map[string]func(string, []string) string{"sh": Line, "pwsh": powerShellLine} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			var script, want []string
			for _, l := range lines {
				script = append(script, line("printf", slices.Concat([]string{"<%s>"}, l.arguments)))
				want = append(want, l.arguments...)
			}
			got, err := exec.CommandContext(t.Context(), shell, "-c", strings.Join(script, "\n")).CombinedOutput()
			if want := "<" + strings.Join(want, "><") + ">"; string(got) != want || err != nil {
				t.Errorf("got  %s\nwant %s\n%v", got, want, err)
			}
		})
	}
}
