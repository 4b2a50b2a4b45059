package manifest

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// spliceCase is three files of testdata/splice.txtar: the text, its edits, and the text that they must give.
type spliceCase struct{ name, before, edits, after string }

func spliceCases(t require.TestingT) []spliceCase {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "splice.txtar"))
	require.NoError(t, err)
	var cases []spliceCase
	for files := archive.Files; len(files) > 0; files = files[3:] {
		cases = append(cases, spliceCase{files[0].Name, string(files[0].Data), string(files[1].Data), string(files[2].Data)})
	}
	return cases
}

// applyEdits applies one edit for each line. The line `a/b/0 "x"` sets that path to a JSON value, and `a/b/0` deletes
// it.
func applyEdits(t *testing.T, object *Object, edits string) {
	t.Helper()
	for line := range strings.Lines(edits) {
		path, text, sets := strings.Cut(strings.TrimSpace(line), " ")
		field := object.Root()
		for part := range strings.SplitSeq(path, "/") {
			if part[0] >= '0' && part[0] <= '9' {
				field = field.Item(int(part[0] - '0'))
			} else {
				field = field.Get(part)
			}
		}
		var value *Node
		if sets {
			var err error
			value, err = ParseJSON(text)
			require.NoError(t, err)
		}
		require.True(t, field.Set(value), line)
	}
}

func TestSplicesChangeOnlyWhatTheyMust(t *testing.T) {
	savedAs := map[string]func(string) string{
		"as it is":         func(text string) string { return text },
		"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	}
	for _, c := range spliceCases(t) {
		for form, save := range savedAs {
			t.Run(c.name+"/"+form, func(t *testing.T) {
				objects, err := ParseDocuments("test.yaml", []byte(save(c.before)))
				require.NoError(t, err)
				applyEdits(t, objects[0], c.edits)
				got, spliced := objects[0].source.document.spliced(objects[0].root, wholeText)
				assert.True(t, spliced, "the writer had to fall back")
				assert.Equal(t, save(c.after), got)
			})
		}
	}
}
