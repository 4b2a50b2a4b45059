package helm

import (
	"regexp"
	"strings"
)

var (
	// perUpgrade matches an action that gives another text in each upgrade.
	perUpgrade = regexp.MustCompile(`\{\{(?:[^}"]|"[^"]*")*(?:\.Release\.Revision|[\s(](?:now|uuidv4|rand(?:AlphaNum|Alpha|Numeric|Int)))\b|\{\{(?:now|uuidv4|rand[A-Z])`)
	// declaringAction matches an action that declares a variable, and captures the variable.
	declaringAction = regexp.MustCompile(`(?s)\{\{-?\s*(\$\w+)\s*:=.*?\}\}`)
)

// isNamedPerUpgrade reports whether a document of a template gives its object another name in each upgrade. It follows the
// variables and helpers in the line that sets the name. document may be nil.
func isNamedPerUpgrade(document *outline, template templateFile, helpers map[string]string) bool {
	var names []*outline
	for _, metadata := range document.keys("metadata", nil) {
		names = append(names, metadata.keys("name", nil)...)
	}
	if len(names) != 1 {
		return false
	}
	lines := strings.Split(string(template.data), "\n")[:names[0].line]
	declared := map[string]string{}
	for _, found := range declaringAction.FindAllStringSubmatch(strings.Join(lines, "\n"), -1) {
		declared[found[1]] = found[0]
	}
	return perUpgrade.MatchString(withDefinitions(withDefinitions(lines[len(lines)-1], variableName, declared), helperCall, helpers))
}
