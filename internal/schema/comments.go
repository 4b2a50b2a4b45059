package schema

import (
	"errors"
	"fmt"
	"os/exec"
	"path"
	"reflect"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/kascade/kascade/internal/phrase"
)

// comments finds the doc comments of types and fields. It reads a package's source the first time that it is asked
// about a type of that package.
type comments struct {
	byPackage map[string]map[string]string
	err       error
}

// lookup returns the comment of a type or, given a name, of one of its fields.
func (c *comments) lookup(t reflect.Type, field string) string {
	if t.PkgPath() == "" {
		return ""
	}
	if c.byPackage == nil {
		c.byPackage = map[string]map[string]string{}
	}
	if _, isRead := c.byPackage[t.PkgPath()]; !isRead {
		found, err := commentsIn(t.PkgPath())
		c.byPackage[t.PkgPath()], c.err = found, errors.Join(c.err, err)
	}
	return c.byPackage[t.PkgPath()][strings.TrimSuffix(t.Name()+"."+field, ".")]
}

// commentsIn returns a package's comments, each on one line, by keys such as Spec and Spec.Labels.
func commentsIn(importPath string) (map[string]string, error) {
	dir, err := folderOf(importPath)
	if err != nil {
		return nil, err
	}
	reader := &jsonschema.Reflector{}
	if err := reader.AddGoComments("", dir); err != nil {
		return nil, err
	}
	found := map[string]string{}
	for key, comment := range reader.CommentMap {
		if name, isInPackage := strings.CutPrefix(key, path.Clean(dir)+"."); isInPackage {
			found[name] = phrase.OneLine(comment)
		}
	}
	return found, nil
}

func folderOf(importPath string) (string, error) {
	// The types of an external test are in the folder of the package that it tests.
	folder, err := exec.Command("go", "list", "-find", "-f", "{{.Dir}}", strings.TrimSuffix(importPath, "_test")).Output()
	if err != nil {
		return "", fmt.Errorf("go list cannot find the source of %s: %w", importPath, err)
	}
	return strings.TrimSpace(string(folder)), nil
}
