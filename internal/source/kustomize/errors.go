package kustomize

import (
	"errors"
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source/remote"
)

var errFolder = errors.New("it is a folder, where a file is needed")

// plainError is an error that has no position yet.
func plainError(format string, args ...any) error {
	return diag.ErrorAt(diag.Position{}, format, args...)
}

var (
	// nesting is what kustomize puts before an error for each folder that it has entered.
	nesting = regexp.MustCompile(`(?s)^.*(?:recursed accumulation of|couldn't make target for) path '([^']*)': `)
	// preamble says what kustomize was doing, and why a folder could not be read as a file.
	preamble    = regexp.MustCompile(`^(?:accumulating (?:resources|components): |accumulateDirectory: "|accumulation err=')+`)
	stageInPath = regexp.MustCompile(`[/\\]?` + regexp.QuoteMeta(stagePrefix) + `\d+`)
	// dumps are the ways in which kustomize and its libraries quote a config, a patch or an object.
	dumps = regexp.MustCompile("(?s) with config: `.*`|`[^`]*`" + `|\[patch: \\*".*"\]|\[\d+(?: \d+)+\]|map\[.*[\]}]| in object .*|node contents:.*|-{3} +self:.*`)
)

func withoutDumps(message string) string { return dumps.ReplaceAllString(message, "(…)") }

// explain turns one of kustomize's errors into one that names the innermost kustomization,
// and quotes no Secret.
func (b *build) explain(err error) error {
	if cause := b.ctx.Err(); cause != nil {
		return cause
	}
	if refusal := b.repeatBehind(err); refusal != nil {
		return refusal
	}
	message, dir := b.innermost(b.secrets.Mask(err.Error()))
	message = b.linked.withAddresses(stageInPath.ReplaceAllString(preamble.ReplaceAllString(message, ""), ""))
	cause, fix, isAbout := reword(strings.TrimSpace(strings.ReplaceAll(message, b.root, b.shown(b.root))))
	at := b.positionIn(dir, isAbout)
	return &diag.Diagnostic{Position: at, Severity: diag.Error, Message: remote.WithoutCredentials(withoutDumps(cause)), Fix: fix}
}

// innermost returns the folder of the kustomization that one of kustomize's messages is about, and what it says of that.
func (b *build) innermost(message string) (rest, dir string) {
	if match := nesting.FindStringSubmatch(message); match != nil {
		return message[len(match[0]):], stageInPath.ReplaceAllString(match[1], "")
	}
	return message, b.root
}
