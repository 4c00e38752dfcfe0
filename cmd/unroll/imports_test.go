package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/unroll-app/unroll/"

// below lists the top-level folders that each may import, beside itself.
var below = map[string][]string{
	"cmd":     {"app", "compute"},
	"app":     {"render", "compute", "assets"},
	"render":  {"shaders", "assets"},
	"compute": {"shaders", "assets"},
	"shaders": nil,
	"assets":  nil,
}

func within(pkg, folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") }

// breach names the rule that an import breaks, if any. Our own packages go by their folders.
func breach(from, to string, ours bool) string {
	top, _, _ := strings.Cut(from, "/")
	target, _, _ := strings.Cut(to, "/")
	switch {
	case ours && target != top && !slices.Contains(below[top], target):
		return "imports point from cmd to app to render and compute to shaders and assets"
	case to == "compute" && top == "compute" && from != "compute/internal/evaluate":
		return "the engine's stages do not import the engine"
	case (to == "compute/gpu" || to == "app") && top != "cmd":
		return "only cmd links the GPU back end and the window"
	case top == "compute" && !strings.Contains(from, "/internal/") && !slices.Contains([]string{"compute", "compute/dataset", "compute/gpu"}, from):
		return "under compute, only compute, dataset and gpu may lie outside internal"
	case to == "gioui.org/app" && from != "app":
		return "only app opens windows"
	case within(target, "gioui.org") && (top != "app" || slices.Contains([]string{"app/cli", "app/study", "app/study/report", "app/workspace"}, from)):
		return "only the window's packages use Gio"
	case (to == "C" || ours && target == "shaders") && top == "compute" && from != "compute/gpu":
		return "under compute, only gpu needs cgo"
	}
	return ""
}

// The files are parsed, not built, so that the rules hold under every build tag and system.
func TestImportsPointOneWay(t *testing.T) {
	root, checked := os.DirFS("../.."), 0
	for top := range below {
		err := fs.WalkDir(root, top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			for _, spec := range file.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value)
				to, ours := strings.CutPrefix(imported, module)
				if rule := breach(path.Dir(name), to, ours); rule != "" {
					t.Errorf("%s imports %s, but %s", name, to, rule)
				}
				checked++
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if checked == 0 || breach("render/scene", "compute", true) == "" || breach("compute/internal/eigen", "compute", true) == "" {
		t.Error("the check has lost its teeth")
	}
}
