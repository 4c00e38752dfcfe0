package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// listed is what go list says of a package.
type listed struct {
	ImportPath, Dir   string
	GoFiles, CgoFiles []string
	ImportMap         map[string]string
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// Compiling for macOS needs Apple's SDK, and for Windows a cross compiler. Checking
// the types needs neither, and leaves out only the C parts.
func TestTheWindowBuildTypeChecksForOtherSystems(t *testing.T) {
	for system, want := range map[string]string{"darwin/arm64": "cgl_darwin.go", "windows/amd64": "wgl_windows.go"} {
		t.Run(system, func(t *testing.T) {
			t.Parallel()
			packages := listPackages(t, system)
			if !slices.ContainsFunc(packages, func(p listed) bool { return slices.Contains(p.CgoFiles, want) }) {
				t.Fatalf("the build leaves out %s", want)
			}
			checked, files := map[string]*types.Package{"unsafe": types.Unsafe}, token.NewFileSet()
			for _, p := range packages {
				if checked[p.ImportPath] == nil {
					checked[p.ImportPath] = typeCheck(t, p, files, checked)
				}
				if strings.HasPrefix(p.ImportPath, module) {
					checkMethodCounts(t, checked[p.ImportPath])
				}
			}
		})
	}
}

// listPackages returns the program's packages for a system, each after those that it imports.
func listPackages(t *testing.T, system string) (packages []listed) {
	goos, goarch, _ := strings.Cut(system, "/")
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-json=ImportPath,Dir,GoFiles,CgoFiles,ImportMap", ".")
	list.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=1")
	list.Stderr = t.Output()
	output, err := list.Output()
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil && decoder.More(); {
		var p listed
		err = decoder.Decode(&p)
		packages = append(packages, p)
	}
	if err != nil {
		t.Fatal(err)
	}
	return packages
}

// typeCheck reports the errors in one of our packages. Of any other it reads only the declarations.
func typeCheck(t *testing.T, p listed, files *token.FileSet, checked map[string]*types.Package) *types.Package {
	var syntax []*ast.File
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		file, err := parser.ParseFile(files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		syntax = append(syntax, file)
	}
	ours := strings.HasPrefix(p.ImportPath, module)
	config := types.Config{
		FakeImportC:      true,
		IgnoreFuncBodies: !ours,
		Importer: importerFunc(func(path string) (*types.Package, error) {
			return checked[cmp.Or(p.ImportMap[path], path)], nil
		}),
		Error: func(err error) {
			if ours {
				t.Error(err)
			}
		},
	}
	result, _ := config.Check(p.ImportPath, files, syntax, nil) // Error has heard of any failure.
	return result
}

// checkMethodCounts keeps types small. Methods that a type gets by embedding count too.
func checkMethodCounts(t *testing.T, p *types.Package) {
	const most = 50
	for _, name := range p.Scope().Names() {
		if declared, isType := p.Scope().Lookup(name).(*types.TypeName); isType {
			if count := types.NewMethodSet(types.NewPointer(declared.Type())).Len(); count > most {
				t.Errorf("%s.%s has %d methods: split it, so that it has at most %d", p.Name(), name, count, most)
			}
		}
	}
}
