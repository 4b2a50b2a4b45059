// Package manual finds the pages of the manual, and the code that they print.
package manual

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/fixture/testgit"
)

// Pages lists every Markdown file of the repository, by its path from the root.
func Pages(t testing.TB) []string {
	t.Helper()
	pages := strings.Fields(testgit.Run(t, testfile.Root(), "ls-files", "*.md"))
	require.NotEmpty(t, pages)
	return pages
}

// Block is a fenced block of code.
type Block struct {
	// Language is the word after the opening fence.
	Language string
	// Line is the number of the page's line on which Text starts.
	Line int
	Text string
}

var fenced = regexp.MustCompile("(?ms)^( *)```([^\n]*)\n(.*?)^ *```$")

// Blocks returns the blocks of a page, in order.
func Blocks(t testing.TB, page string) []Block {
	t.Helper()
	var blocks []Block
	text := testfile.Read(t, testfile.Root(page))
	for _, at := range fenced.FindAllStringSubmatchIndex(text, -1) {
		indent, language, code := text[at[2]:at[3]], text[at[4]:at[5]], text[at[6]:at[7]]
		// A block inside a list item is indented. Markdown does not show that indentation, so it is removed here too.
		code = strings.ReplaceAll("\n"+code, "\n"+indent, "\n")[1:]
		blocks = append(blocks, Block{Language: language, Line: 1 + strings.Count(text[:at[6]], "\n"), Text: code})
	}
	return blocks
}
