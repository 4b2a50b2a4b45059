package hosts_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kascade/kascade/e2e/internal/manual"
)

// snippet is text that a manual prints for the reader to paste.
type snippet struct {
	page string
	line int
	text string
}

// name returns the snippet's place in the manual, as PAGE:LINE. The snippet's subtest has this name.
func (s snippet) name() string { return fmt.Sprintf("%s:%d", s.page, s.line) }

var separator = regexp.MustCompile(`(?m)^---\n`)

// testedElsewhere are the pages that snippets skips. The lint rules' own tests run the examples in rules.md, half of which
// are meant to fail. The steps in examples/README.md name the example's function, which has tests of its own under kpt.
var testedElsewhere = []string{"docs/rules.md", "examples/README.md"}

// snippets returns each document of each code block in the manuals.
func snippets(t *testing.T) []snippet {
	t.Helper()
	var all []snippet
	for _, page := range manual.Pages(t) {
		if !slices.Contains(testedElsewhere, page) {
			all = append(all, snippetsOf(t, page)...)
		}
	}
	return all
}

func snippetsOf(t *testing.T, page string) []snippet {
	t.Helper()
	var all []snippet
	for _, block := range manual.Blocks(t, page) {
		line := block.Line
		for _, document := range separator.Split(block.Text, -1) {
			all = append(all, snippet{page, line, document})
			line += 1 + strings.Count(document, "\n")
		}
	}
	return all
}
