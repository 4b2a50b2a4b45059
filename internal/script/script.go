// Package script searches shell scripts, Makefiles and CI workflows for the commands that deploy. It runs nothing, and goes by
// the text alone.
package script

import (
	"regexp"
	"strings"
)

var (
	// scriptName matches the path of a shell script, a CI workflow, or a task file such as a Makefile or justfile.
	scriptName = regexp.MustCompile(`(?i)\.(?:sh|bash|ps1|mk)$|(?:^|/)(?:(?:gnu)?make|just|jenkins)file$|(?:^|/)(?:\.|taskfile|[^/]*pipeline).*\.ya?ml$`)
	// shellShebang matches a first line such as #!/bin/sh or #!/usr/bin/env bash.
	shellShebang = regexp.MustCompile(`^#!.*\b(?:ba|da|a|k|z)?sh\b`)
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
)

// IsName reports whether a path, written with slashes, is named like a script or a workflow.
func IsName(path string) bool { return scriptName.MatchString(path) }

// HasShebang reports whether a text starts with a #! line that names a shell.
func HasShebang(text []byte) bool { return shellShebang.Match(text) }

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
