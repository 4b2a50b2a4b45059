package kustomize

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/step"
	"github.com/kascade/kascade/internal/workspace"
)

// note adds a note for the user, such as one about a skipped validator or a repeated key. Each note is added once, even
// if its base is included twice. A base that causes a note is not kept for reuse, since reusing it would lose the note.
func (b *build) note(note diag.Diagnostic) {
	if b.unusual++; !b.noted[note] {
		b.noted[note], b.notes = true, append(b.notes, note)
	}
}

func (b *build) noteRepeats(repeats []manifest.Repeat) {
	for _, repeat := range repeats {
		b.note(repeat.Note())
	}
}

// noteValidators adds a note for each validator that a build skips. kascade's own validators get no note, since lint runs
// the same checks as rules.
func (b *build) noteValidators(dir string, k file) {
	isOthers := func(config *manifest.Object) bool { return isForeign(b.Runner, dir, config) }
	for _, entry := range k.Validators {
		data := []byte(entry)
		if !isInline(entry) {
			// The read fails if the entry is a folder or an address. Its validators are then unknown, so it gets a note.
			data, _ = b.files.Read(workspace.Entry{Path: workspace.From(dir, entry)})
		}
		if configs, _ := manifest.ParseDocuments("", data); len(configs) == 0 || slices.ContainsFunc(configs, isOthers) {
			b.note(step.SkippedValidator(positionOf(k.written, entry)))
		}
	}
}

// parseInline parses YAML that a config holds as a string, such as an inline patch. A repeated key in that YAML is
// reported at the string's position in the config.
func (b *build) parseInline(config *manifest.Object, text string) ([]*manifest.Object, error) {
	earlier := len(b.parser.Repeats)
	documents, err := b.parser.ParseDocuments("", []byte(text))
	for _, repeat := range b.parser.Repeats[earlier:] {
		repeat.Refusal.Position = positionOf(config, text)
	}
	return documents, err
}

// repeatBehind returns an error with a file and line if kustomize failed on a repeated key, and otherwise nil. kustomize's
// own error names no file.
func (b *build) repeatBehind(err error) *diag.Diagnostic {
	for _, repeat := range b.parser.Repeats {
		if strings.Contains(strings.ReplaceAll(err.Error(), `\"`, `"`), fmt.Sprintf("mapping key %q already defined", repeat.Key)) {
			return repeat.Refusal
		}
	}
	return nil
}
