// Package docs_test checks the console examples and the links in the repository's Markdown files.
package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/manual"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/fixture/testgit"
)

var (
	prompt  = regexp.MustCompile(`(?m)^\$ (.*)\n`)
	code    = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	fenced  = regexp.MustCompile("(?s)```.*?```")
	link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)`)
	// GitHub drops these characters from a heading to make the heading's anchor.
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// A page's examples run in order in one shell, so an example may build on those before it. They start in a new Git repository
// that holds the demo files. If a page needs more files, they are in testdata/PAGE, where PAGE is the page's path without ".md".
func TestConsoleExamplesShowRealOutput(t *testing.T) {
	const clone = `cp -R "$ROOT/Kptfile" "$ROOT/.krmignore" "$ROOT/fixtures" "$ROOT/pipelines" .
		if [ -d "$EXTRA" ]; then cp -R "$EXTRA/." .; fi
		mkdir bin && ln -s "$KASCADE" bin/kascade`

	tested := 0
	for _, page := range manual.Pages(t) {
		shown, script := examples(manual.Blocks(t, page))
		if shown == "" {
			continue
		}
		tested++
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			extra := testfile.Root("e2e", "docs", "testdata", strings.TrimSuffix(page, ".md"))
			tools.Command{Path: "sh", Args: []string{"-ec", clone}}.In(dir).
				WithEnv("ROOT="+testfile.Root(), "EXTRA="+extra, "KASCADE="+tools.Kascade.Path(t)).MustRun(t)
			testgit.Init(t, dir)
			testgit.Commit(t, dir, ".", ":!bin")

			got := tools.Command{Path: "sh", Args: []string{"-c", script}}.In(dir).WithOnPath(t, tools.Kascade).Run(t)

			assert.Equal(t, shown, got.Stdout)
		})
	}
	require.NotZero(t, tested, "no page has a console example, or the pattern is wrong")
}

// examples returns the text of a page's console blocks, and a script that should print that text.
func examples(blocks []manual.Block) (shown, script string) {
	var text, commands strings.Builder
	for _, block := range blocks {
		if block.Language == "console" {
			text.WriteString(block.Text)
		}
	}
	for _, command := range prompt.FindAllStringSubmatch(text.String(), -1) {
		commands.WriteString("cat <<'PROMPT'\n" + command[0] + "PROMPT\n" + command[1] + "\n")
	}
	return text.String(), "exec 2>&1\n" + commands.String()
}

func TestLinksLeadSomewhere(t *testing.T) {
	links := 0
	for _, page := range manual.Pages(t) {
		for _, found := range link.FindAllStringSubmatch(code.ReplaceAllString(testfile.Read(t, testfile.Root(page)), ""), -1) {
			links++
			target, anchor := testfile.Root(page), found[2]
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(target), found[1])
			}
			if _, err := os.Stat(target); assert.NoError(t, err, page) && anchor != "" {
				assert.Contains(t, anchors(testfile.Read(t, target)), anchor, "%s links to %s", page, target)
			}
		}
	}
	require.NotZero(t, links, "no page has a link, or the pattern is wrong")
}

func anchors(page string) []string {
	var all []string
	for _, found := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1) {
		all = append(all, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return all
}
