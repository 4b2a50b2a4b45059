package sides

import (
	"path"
	"regexp"
	"strings"
)

var (
	// scriptName matches the path of a shell script, a CI workflow, or a task file such as a Makefile or justfile.
	scriptName = regexp.MustCompile(`(?i)\.(?:sh|bash|ps1|mk)$|(?:^|/)(?:(?:gnu)?make|just|jenkins)file$|(?:^|/)(?:\.|taskfile|[^/]*pipeline).*\.ya?ml$`)
	// helmCommand matches a command that renders a chart. The match includes each following line that starts with a flag,
	// since a workflow may spread one command over several lines with YAML's > and no backslashes.
	helmCommand = regexp.MustCompile(`\bhelm\s[^\n|;&]*?\b(?:install|upgrade|template)\b(?:\n\s*--?\w|[^\n|;&])*`)
	valuesFlag  = regexp.MustCompile(`\s(?:-f|--values)[=\s]+(\S+)`)
	// applyLine matches a whole line that applies manifests, since a command such as envsubst may pipe them in.
	applyLine = regexp.MustCompile(`.*\b(?:kubectl|oc)\s[^\n|;&]*?\b(?:apply|create|replace)\b.*`)
	// appliedPath matches the path after -f, or any word that names a YAML or JSON file.
	appliedPath = regexp.MustCompile(`\s(?:-f|--filename)[=\s]+([^\s;]+)|([^\s<>=]+\.(?:ya?ml|json))\b`)
	// setFlag matches helm's --set and its variants, up to the next flag or the end of the line.
	setFlag = regexp.MustCompile(`\s--set(?:-[a-z]+)?[=\s]+(?:\S|[ \t]+[^\s-])+`)
	// editCommand matches a command that changes an object or a kustomization by its arguments alone.
	editCommand  = regexp.MustCompile(`\b(?:(?:kubectl|oc)\s(?:[^\n|;&]*?\s)?(?:set\s+(?:image|env|resources)|patch|scale)|kustomize\s+edit)\s[^\n|;&]*`)
	commentLine  = regexp.MustCompile(`(?m)^[ \t]*#.*`)
	continuation = regexp.MustCompile(`\\\r?\n`)
	// scriptVariable matches a variable of a workflow, a Taskfile, a shell or make.
	scriptVariable = regexp.MustCompile(`\$?\{\{.*?\}\}|\$\{.*?\}|\$\(.*?\)|\$[\w*@]+`)
	// unknownStart matches the start of a path that depends on the working directory or on a variable.
	unknownStart = regexp.MustCompile(`^(?:[.*]*/)+`)
)

// passedToHelm returns a pattern for each values file that a script gives to helm.
func passedToHelm(script string) (patterns []string) {
	for _, command := range helmCommand.FindAllString(withWildcards(commandsOf(script)), -1) {
		for _, flag := range valuesFlag.FindAllStringSubmatch(command, -1) {
			patterns = append(patterns, patternsOf(flag[1])...)
		}
	}
	return patterns
}

// passedToKubectl returns patterns for the files that a script applies, by their own names or by their folder's.
func passedToKubectl(script string) (patterns []string) {
	for _, line := range applyLine.FindAllString(withWildcards(commandsOf(script)), -1) {
		for _, found := range appliedPath.FindAllStringSubmatch(line, -1) {
			for _, pattern := range patternsOf(found[1] + found[2]) {
				patterns = append(patterns, pattern, path.Join(pattern, "*"))
			}
		}
	}
	return patterns
}

// overridesIn returns the words with which a script sets values that no file holds, as in helm's --set or kubectl set image.
func overridesIn(script string) []string {
	script = commandsOf(script)
	found := editCommand.FindAllString(script, -1)
	for _, command := range helmCommand.FindAllString(script, -1) {
		found = append(found, setFlag.FindAllString(command, -1)...)
	}
	return strings.Fields(strings.Join(found, " "))
}

// commandsOf returns a script without its comment lines and quotation marks. It joins the lines that a backslash continues,
// and replaces the variable $HELM with the word helm.
func commandsOf(script string) string {
	script = continuation.ReplaceAllString(commentLine.ReplaceAllString(script, ""), " ")
	return strings.NewReplacer(`"`, "", "'", "", "$(HELM)", "helm", "${HELM}", "helm", "$HELM ", "helm ", `$HELM"`, "helm").Replace(script)
}

func withWildcards(script string) string { return scriptVariable.ReplaceAllString(script, "*") }

// patternsOf turns paths with commas between them into patterns that may start in any folder. A path with nothing but
// wildcards, such as *.yaml, is left out, since it matches any file.
func patternsOf(paths string) (patterns []string) {
	for name := range strings.SplitSeq(paths, ",") {
		if name = unknownStart.ReplaceAllString(name, ""); strings.Trim(strings.TrimSuffix(name, path.Ext(name)), "*") != "" {
			patterns = append(patterns, "**/"+name)
		}
	}
	return patterns
}
