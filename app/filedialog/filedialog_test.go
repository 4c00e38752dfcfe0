package filedialog

import "testing"

func TestFileURLsGivePaths(t *testing.T) {
	for _, c := range []struct{ system, text, want string }{
		{"linux", "file:///data/a%20b+c.csv", "/data/a b+c.csv"},
		{"linux", "file://localhost/data/%C3%A9.csv", "/data/é.csv"},
		{"linux", "file:///data/100% #1?.csv", "/data/100% #1?.csv"},
		{"linux", "file:///c:/a.csv", "/c:/a.csv"},
		{"linux", "/data/a%20b.csv", "/data/a%20b.csv"},
		{"windows", "file:///C:/My%20Data/a.csv", "C:/My Data/a.csv"},
		{"windows", "file://C:/a.csv", "C:/a.csv"},
		{"windows", "file://server/share/a.csv", "//server/share/a.csv"},
	} {
		if got := pathOn(c.system, c.text); got != c.want {
			t.Errorf("%s on %s is %q, want %q", c.text, c.system, got, c.want)
		}
	}
}
