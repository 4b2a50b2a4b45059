package script

import (
	"regexp"
	"slices"
	"strings"
)

// helmUpToVerb matches "helm" and what may stand before its verb, as in "helm -n shop" or "helm secrets". It does not match
// "helm plugin" or "helm diff", whose install and upgrade deploy nothing.
const helmUpToVerb = `\bhelm(?:\s+(?:secrets|\$\S+|\$?\{\{.*?\}\}|-\S+(?:\s+(?:\$?\{\{.*?\}\}|\S)+)?))*\s+`

var (
	// deployCommand matches a command whose arguments decide what a cluster gets.
	deployCommand = regexp.MustCompile(helmUpToVerb + `(?:install|upgrade)\b|` +
		`\b(?:(?:kubectl|oc)\s(?:.*?\s)?(?:set\s+(?:image|env|resources)|patch|scale)|kustomize\s+edit)\s`)
	helmTemplate = regexp.MustCompile(helmUpToVerb + `template\b`)
	// outputToFile matches output to a file or folder. It does not match 2>&1.
	outputToFile = regexp.MustCompile(`>\s*[^\s&>]|--output-dir|\|\s*tee\s`)
	// pipe matches |, and not ||.
	pipe = regexp.MustCompile(`[^|]\|[^|]`)
	// applyCommand matches a command that sends manifests to a cluster.
	applyCommand = regexp.MustCompile(applyLine.String() + `|\bkapp\s.*\bdeploy\b`)
	// outputToDevice matches a redirection that writes no file, such as > /dev/null.
	outputToDevice = regexp.MustCompile(`>+\s*/dev/\w+`)
	// waitFlag matches the flags that only say how long a command waits, or how much it prints.
	waitFlag = regexp.MustCompile(`\s--(?:timeout[=\s]+\S+|wait-for-jobs|wait|debug)\b`)
	// assignment captures the variable's name in "TAG=v1", "export TAG=v1", make's "TAG ?= v1", YAML's "TAG: v1" and
	// "for TAG in v1 v2".
	assignment = regexp.MustCompile(`(?:^|[;&|){,]|\b(?:then|else|do|export|local|readonly|declare(?: -\w+)?|def|echo)\s)[\s$-]*(\w+)\s*(?:[:+?]*=|:\s+\S)|\bfor\s+(\w+)\s+in\s`)
	identifier = regexp.MustCompile(`\w+`)
)

// DeployingLines returns the part of a script that decides what it deploys: each line with a command such as helm upgrade
// or kubectl set image, and each line that assigns a variable which those lines use. Layout and comments do not affect the
// result. It keeps whole lines, since only a shell's parser could tell where a command ends.
func DeployingLines(script string) string {
	lines := strings.Split(commandsOf(script), "\n")
	applies := slices.ContainsFunc(lines, applyCommand.MatchString)
	isKept, used := make([]bool, len(lines)), map[string]bool{}
	assignsUsed := func(match []string) bool { return used[match[1]+match[2]] }
	// An assignment may use more variables, as in IMAGE=web:$TAG, so the search repeats until it finds no new line.
	for hasGrown := true; hasGrown; {
		hasGrown = false
		for i, line := range lines {
			if !isKept[i] && (deploys(line, applies) || len(used) > 0 && slices.ContainsFunc(assignment.FindAllStringSubmatch(line, -1), assignsUsed)) {
				isKept[i], hasGrown = true, true
				for _, name := range variablesIn(line) {
					used[name] = true
				}
			}
		}
	}
	var words []string
	for i, line := range lines {
		if isKept[i] {
			words = append(words, strings.Fields(waitFlag.ReplaceAllString(strings.TrimLeft(line, " \t-@"), ""))...)
		}
	}
	return strings.Join(words, " ")
}

// deploys reports whether a line has a command that deploys. helm template is often just a check of the chart. It counts if
// it writes a file, or if it hands its output to another command in a script that also applies manifests.
func deploys(line string, scriptApplies bool) bool {
	if deployCommand.MatchString(line) {
		return true
	}
	isHandedOn := pipe.MatchString(line) || capturedCommand.MatchString(line)
	return helmTemplate.MatchString(line) && (outputToFile.MatchString(outputToDevice.ReplaceAllString(line, "")) || isHandedOn && scriptApplies)
}

// variablesIn returns each word that may name a variable which a line uses. For ${{ env.TAG }}, those are env and TAG.
func variablesIn(line string) []string {
	return identifier.FindAllString(strings.Join(scriptVariable.FindAllString(waitFlag.ReplaceAllString(line, ""), -1), " "), -1)
}
