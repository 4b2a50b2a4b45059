package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
)

// standardLibrary is the name under which vulnerability databases list Go's own packages.
const standardLibrary = "stdlib"

// program is a main package, as it is built for one platform.
type program struct {
	name, platform string
	own            *module
	// dependencies are sorted by path, and include the standard library.
	dependencies []*module
}

// module is the part of a Go module that a program links. The exported fields are those of `go list`.
type module struct {
	Path, Version, Dir string

	packageDirs []string
	// imports holds the other modules whose packages it imports.
	imports map[*module]bool
}

// listedPackage is one package in the output of `go list`, which gives no Module for the standard library.
type listedPackage struct {
	ImportPath, Dir string
	Imports         []string
	Module          *module
}

// load asks Go what a main package links. go.mod names many more modules, which only tests and other platforms use.
func load(pkg, version, platform string) (program, error) {
	std, err := loadStandardLibrary()
	if err != nil {
		return program{}, err
	}
	goos, goarch, _ := strings.Cut(platform, "_")
	output, err := runGo([]string{"GOOS=" + goos, "GOARCH=" + goarch, "CGO_ENABLED=0"},
		"list", "-deps", "-json=ImportPath,Dir,Imports,Module", pkg)
	if err != nil {
		return program{}, err
	}
	// Go lists each package after all that it imports, so the main package comes last.
	var last *module
	byPath, byPackage := map[string]*module{}, map[string]*module{}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		listed := listedPackage{Module: new(*std)}
		if err := decoder.Decode(&listed); err != nil {
			return program{}, err
		}
		if last = byPath[listed.Module.Path]; last == nil {
			last = listed.Module
			last.imports, byPath[last.Path] = map[*module]bool{}, last
		}
		byPackage[listed.ImportPath], last.packageDirs = last, append(last.packageDirs, listed.Dir)
		for _, imported := range listed.Imports {
			if from := byPackage[imported]; from != nil && from != last {
				last.imports[from] = true
			}
		}
	}
	if last == nil {
		return program{}, fmt.Errorf("%s matches no package; name one main package", pkg)
	}
	last.Version = version
	delete(byPath, last.Path)
	return program{name: path.Base(pkg), platform: platform, own: last, dependencies: sorted(slices.Collect(maps.Values(byPath)))}, nil
}

func loadStandardLibrary() (*module, error) {
	output, err := runGo(nil, "env", "GOVERSION", "GOROOT")
	version, root, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	version, _, _ = strings.Cut(version, " ") // The names of Go experiments may follow the version.
	return &module{Path: standardLibrary, Version: "v" + strings.TrimPrefix(version, "go"), Dir: root}, err
}

func sorted(modules []*module) []*module {
	slices.SortFunc(modules, func(a, b *module) int { return strings.Compare(a.Path, b.Path) })
	return modules
}

func runGo(env []string, args ...string) ([]byte, error) {
	command := exec.Command("go", args...)
	command.Env, command.Stderr = append(os.Environ(), env...), os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", command, err)
	}
	return output, nil
}
