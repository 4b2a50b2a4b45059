package kustomize

import (
	"errors"
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source/remote"
)

var errFolder = errors.New("it is a folder, where a file is needed")

var (
	// nesting matches the prefixes that kustomize adds to an error for each folder that it has entered. It captures the
	// innermost folder.
	nesting = regexp.MustCompile(`(?s)^.*(?:recursed accumulation of|couldn't make target for) path '([^']*)': `)
	// preamble matches the start of an error, where kustomize says only what it was doing, such as "accumulating
	// resources: ".
	preamble    = regexp.MustCompile(`^(?:accumulating (?:resources|components): |accumulateDirectory: "|accumulation err=')+`)
	stageInPath = regexp.MustCompile(`[/\\]?` + regexp.QuoteMeta(stagePrefix) + `\d+`)
	// dumps matches the parts of an error in which kustomize or its libraries quote a whole config, patch or object. Those
	// parts may hold Secret data.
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
	if written := b.written[dir]; written != nil && strings.Contains(message, namespaceClash) {
		at = written.Get("namespace").Position()
	}
	return &diag.Diagnostic{Position: at, Severity: diag.Error, Message: remote.WithoutCredentials(withoutDumps(cause)), Fix: fix}
}

// innermost strips the prefixes that [nesting] matches from one of kustomize's errors. It returns the rest of the message,
// and the folder of the kustomization that failed.
func (b *build) innermost(message string) (rest, dir string) {
	if match := nesting.FindStringSubmatch(message); match != nil {
		return message[len(match[0]):], stageInPath.ReplaceAllString(match[1], "")
	}
	return message, b.root
}
