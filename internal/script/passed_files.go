package script

import (
	"path"
	"regexp"
	"strings"
)

var (
	// helmCommand matches a command that renders a chart, up to the next command.
	helmCommand = regexp.MustCompile(`\bhelm\s[^\n|;&]*?\b(?:install|upgrade|template)\b[^\n|;&]*`)
	valuesFlag  = regexp.MustCompile(`\s(?:-f|--values)[=\s]+(\S+)`)
	// applyLine matches a whole line that applies manifests, since a command such as envsubst may pipe them in.
	applyLine = regexp.MustCompile(`.*\b(?:kubectl|oc)\s[^\n|;&]*?\b(?:apply|create|replace)\b.*`)
	// appliedPath matches the path after -f, or any word that names a YAML or JSON file.
	appliedPath = regexp.MustCompile(`\s(?:-f|--filename)[=\s]+([^\s;]+)|([^\s<>=]+\.(?:ya?ml|json))\b`)
	// unknownStart matches the leading ./, ../ and */ of a path. A * stands for a variable, as [withWildcards] writes it.
	// Only a run of the script would show which folders those are.
	unknownStart = regexp.MustCompile(`^(?:[.*]*/)+`)
)

// PassedToHelm returns a pattern for each values file that a script gives to helm.
func PassedToHelm(script string) (patterns []string) {
	for _, command := range helmCommand.FindAllString(withWildcards(commandsOf(script)), -1) {
		for _, flag := range valuesFlag.FindAllStringSubmatch(command, -1) {
			patterns = append(patterns, patternsOf(flag[1])...)
		}
	}
	return patterns
}

// PassedToKubectl returns patterns for the files that a script applies. A path in the script may be a file or a folder, so
// each path gives two patterns: one for the path itself, and one for the files in it.
func PassedToKubectl(script string) (patterns []string) {
	for _, line := range applyLine.FindAllString(withWildcards(commandsOf(script)), -1) {
		for _, found := range appliedPath.FindAllStringSubmatch(line, -1) {
			for _, pattern := range patternsOf(found[1] + found[2]) {
				patterns = append(patterns, pattern, path.Join(pattern, "*"))
			}
		}
	}
	return patterns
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
