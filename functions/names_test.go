package functions_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/functions"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/krm"
)

// Another module cannot import an internal package, so it needs an alias for each such type in a Spec.
func TestEveryTypeInASpecHasAPublicName(t *testing.T) {
	for _, function := range functions.All() {
		if function.Name() == functions.Pipeline().Name() {
			continue // NewPipeline takes steps in place of a Spec.
		}
		dir := function.Name()
		assert.FileExists(t, filepath.Join(dir, "new.go"))
		aliased := append(aliasedIn(t, "../sdk"), aliasedIn(t, dir)...)
		for _, name := range internalTypes(reflect.TypeOf(krm.DefaultSpec(function))) {
			assert.Contains(t, aliased, name, "give it an alias in sdk, or in %s", dir)
		}
	}
}

func internalTypes(t reflect.Type) (names []string) {
	if strings.Contains(t.PkgPath(), "/internal/") {
		names = append(names, t.String())
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return append(names, internalTypes(t.Elem())...)
	case reflect.Map:
		return append(append(names, internalTypes(t.Key())...), internalTypes(t.Elem())...)
	case reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() {
				names = append(names, internalTypes(field.Type)...)
			}
		}
	}
	return names
}

// aliasedIn returns the types, such as krm.Glob, for which a folder declares exported aliases.
func aliasedIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	for _, path := range testfile.Glob(t, filepath.Join(dir, "*.go")) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok && spec.Assign.IsValid() && spec.Name.IsExported() {
				names = append(names, types.ExprString(spec.Type))
			}
		}
	}
	return names
}
