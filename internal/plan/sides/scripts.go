package sides

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// scriptName matches the path of a shell script, a CI workflow, or a task file such as a Makefile or justfile.
	scriptName = regexp.MustCompile(`(?i)\.(?:sh|bash|ps1|mk)$|(?:^|/)(?:(?:gnu)?make|just|jenkins)file$|(?:^|/)(?:\.|taskfile|[^/]*pipeline).*\.ya?ml$`)
	// shellShebang matches a first line such as #!/bin/sh or #!/usr/bin/env bash.
	shellShebang = regexp.MustCompile(`^#!.*\b(?:ba|da|a|k|z)?sh\b`)
	// helmCommand matches a command that renders a chart, up to the next command.
	helmCommand = regexp.MustCompile(`\bhelm\s[^\n|;&]*?\b(?:install|upgrade|template)\b[^\n|;&]*`)
	valuesFlag  = regexp.MustCompile(`\s(?:-f|--values)[=\s]+(\S+)`)
	// applyLine matches a whole line that applies manifests, since a command such as envsubst may pipe them in.
	applyLine = regexp.MustCompile(`.*\b(?:kubectl|oc)\s[^\n|;&]*?\b(?:apply|create|replace)\b.*`)
	// appliedPath matches the path after -f, or any word that names a YAML or JSON file.
	appliedPath = regexp.MustCompile(`\s(?:-f|--filename)[=\s]+([^\s;]+)|([^\s<>=]+\.(?:ya?ml|json))\b`)
	// commentOrQuote matches a comment, or captures quoted text, in which a # starts no comment.
	commentOrQuote = regexp.MustCompile(`("[^"\n]*"|'[^'\n]*')|(?m:^|[ \t])#.*`)
	// wholeLine matches a line together with the lines that belong to it: the rest of a quoted JSON patch, the rest of an
	// array that opens with "args=(", and each following line that starts with a flag. A workflow that uses YAML's > spreads
	// flags over lines with no backslashes.
	wholeLine = regexp.MustCompile(`(?:'[{\[][^']*'|=\(\s*\n(?s:.*?)\)[ \t]*(?m:$)|\n\s*--?\w|.)+`)
	// textLine matches a line that is only for people: a step's name, or an echo whose output goes to no pipe or file.
	textLine = regexp.MustCompile(`^[\s@-]*(?:(?:name|desc|description):\s.*|(?:run:\s*)?(?:echo|printf)\s(?:"[^"]*"|'[^']*'|[^|;&>"'])*(?:>&2\s*)?)$`)
	// capturedCommand matches the start of $(helm ...) or <(helm ...), which runs even inside an echo.
	capturedCommand = regexp.MustCompile(`\((?:helm|kubectl|oc)\s`)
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

// commandsOf returns a script without its comments, its quotation marks and the lines that only print text. It puts a command
// that spans several lines on one line, and replaces the variable $HELM with the word helm.
func commandsOf(script string) string {
	script = commentOrQuote.ReplaceAllString(strings.ReplaceAll(script, "\r\n", "\n"), "$1")
	var lines []string
	for _, line := range wholeLine.FindAllString(strings.ReplaceAll(script, "\\\n", " "), -1) {
		if line = strings.ReplaceAll(line, "\n", " "); !textLine.MatchString(line) || capturedCommand.MatchString(line) {
			lines = append(lines, line)
		}
	}
	return plainWords.Replace(strings.Join(lines, "\n"))
}

var plainWords = strings.NewReplacer(`"`, "", "'", "", "$(HELM)", "helm", "${HELM}", "helm", "$HELM ", "helm ", `$HELM"`, "helm")

// isScript reports whether a file is a script or a workflow. name is its path from the folder that is being searched. A file
// with no extension, such as bin/deploy, is a script if its #! line names a shell.
func (c *comparison) isScript(file, name string) bool {
	return scriptName.MatchString(name) || filepath.Ext(file) == "" && c.hasShellShebang(file)
}

// hasShellShebang reads the start of a file straight from the disk. Reading it through Git would stop the plan at any
// changed binary that is in Git LFS, or that git-crypt has locked. Only a file that the disk lacks is read through Git.
func (c *comparison) hasShellShebang(file string) bool {
	opened, err := os.Open(file)
	if err != nil {
		return !c.after.graph.Builder.Skips(file, false) && slices.ContainsFunc(c.contentsOf(c.sourceAt(file)), shellShebang.Match)
	}
	defer func() { _ = opened.Close() }()
	start := make([]byte, maxShebang)
	length, _ := opened.Read(start) // a file that is empty or cannot be read is no script
	return shellShebang.Match(start[:length])
}

// maxShebang is the length of the longest #! line that Linux reads.
const maxShebang = 256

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
