package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
)

const module = "github.com/kascade/kascade/"

// layer is a group of rows in the table of packages in docs/architecture.md. The table's first layer has depth 1.
type layer struct {
	name  string
	depth int
}

func documentedLayers(t *testing.T) map[string]layer {
	t.Helper()
	page := testfile.Read(t, testfile.Root("docs", "architecture.md"))
	_, table, _ := strings.Cut(page, "| Layer | Package | Job |\n|---|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	layers, current := map[string]layer{}, layer{}
	for row := range strings.Lines(table) {
		cells := strings.Split(row, "|")
		if name := strings.TrimSpace(cells[1]); name != "" {
			current = layer{name, current.depth + 1}
		}
		for _, match := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(cells[2], -1) {
			assert.DirExists(t, testfile.Root(match[1]), "the table names a package that is gone")
			layers[match[1]] = current
		}
	}
	return layers
}

func TestNoPackageImportsFromAHigherLayer(t *testing.T) {
	layers := documentedLayers(t)
	layerOf := func(pkg string) layer {
		for dir := pkg; dir != "."; dir = path.Dir(dir) {
			if found, ok := layers[dir]; ok {
				return found
			}
		}
		require.Failf(t, "no layer", "%s has no row in docs/architecture.md", pkg)
		return layer{}
	}
	imports := 0
	for _, top := range []string{"cmd", "functions", "internal", "sdk"} {
		require.NoError(t, fs.WalkDir(os.DirFS(testfile.Root()), top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), testfile.Root(name), nil, parser.ImportsOnly)
			require.NoError(t, err)
			from := layerOf(path.Dir(name))
			for _, spec := range file.Imports {
				if pkg, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); isOurs {
					imports++
					assert.GreaterOrEqual(t, layerOf(pkg).depth, from.depth, "%s (%s) imports %s (%s)", name, from.name, pkg, layerOf(pkg).name)
				}
			}
			return nil
		}))
	}
	assert.Positive(t, imports)
}
