package helm

import (
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

var (
	// perUpgrade matches an action that gives another text in each upgrade.
	perUpgrade = regexp.MustCompile(`\{\{(?:[^}"]|"[^"]*")*(?:\.Release\.Revision|[\s(](?:now|uuidv4|rand(?:AlphaNum|Alpha|Numeric|Int)))\b|\{\{(?:now|uuidv4|rand[A-Z])`)
	// declaringAction matches an action that declares a variable, and captures the variable.
	declaringAction = regexp.MustCompile(`(?s)\{\{-?\s*(\$\w+)\s*:=.*?\}\}`)
)

// isNamedPerUpgrade reports whether the line of a template that names an object gives another name in each upgrade. It
// follows the line's variables and helpers. The object must have been located.
func isNamedPerUpgrade(object *manifest.Object, template templateFile, helpers map[string]string) bool {
	at, lines := object.Get("metadata", "name").KeyPosition(), strings.Split(string(template.data), "\n")
	if at.File != template.Shown || at.Line < 1 || at.Line > len(lines) {
		return false
	}
	declared := map[string]string{}
	for _, found := range declaringAction.FindAllStringSubmatch(strings.Join(lines[:at.Line], "\n"), -1) {
		declared[found[1]] = found[0]
	}
	return perUpgrade.MatchString(withDefinitions(withDefinitions(lines[at.Line-1], variableName, declared), helperCall, helpers))
}
