package manifest

import (
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const withBlocks = `name: one
spec:
  owner: one
  containers:
  - args:
    - --a-flag-that-is-long-enough=true
    - "a quoted value
      on two lines"
    script: |+
      settings:
        this: only looks like a block of its own

  labels:
    # a comment
    a-key-that-is-long-enough: &anchor [a, b]
    empty:
last:
  text: a plain value that is long enough
`

func TestDocumentsShareTheBlocksThatTheyHaveInCommon(t *testing.T) {
	shared := newSharedBlocks(100)
	// Two blocks may hash to the same slot and evict each other, so each document has only one block large enough to
	// share.
	const common = "\nspec:\n  text: a plain value that is long enough\n"
	first, _ := shared.parse("name: one" + common)
	second, _ := shared.parse("name: two" + common)
	moved, _ := shared.parse("name: three" + common)
	require.NotNil(t, first.root.Get("spec"))
	assert.Equal(t, "two", second.root.Get("name").Text())
	assert.Same(t, first.root.Get("spec"), second.root.Get("spec"))
	assert.Equal(t, first.root.Get("spec").offset+2, moved.root.Get("spec").offset)
}

func TestListsThatShareTheirItemsAreEditedApart(t *testing.T) {
	listOf := func(name string) string {
		return "---\napiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}\n"
	}
	file := mustParse(t, strings.Repeat(listOf("a"), 200))
	trees, want := map[*Node]bool{}, ""
	for i, object := range file.Objects {
		trees[object.Node()] = true
		name := "a"
		if i%2 == 1 {
			name += strconv.Itoa(i)
		}
		object.Get("metadata", "name").SetString(name)
		want += listOf(name)
	}
	require.Less(t, len(trees), len(file.Objects), "no two lists share their item, so the test proves nothing")
	edit, err := file.Edit(file.Objects)
	require.NoError(t, err)
	assert.Equal(t, want, edit.After)
}

// FuzzSharedBlocks checks that a parse with shared blocks gives the same tree and offsets as an ordinary parse.
// The damage overwrites text and inserts none, so that the blocks after it keep their offsets and can be shared.
func FuzzSharedBlocks(f *testing.F) {
	for start := range len(withBlocks) {
		if column := start - lineStart(withBlocks, start); column > 6 && withBlocks[start] != '\n' {
			continue // Damage in the middle of a line rarely changes the structure.
		}
		for _, damage := range []string{"\n", "|\n", "\"", "'", " ", "#", "? ", "- ", "[", "{", ":\n", "*anchor\n", "!!str\n"} {
			f.Add(withBlocks, uint16(start), damage)
		}
	}
	f.Fuzz(func(t *testing.T, original string, start uint16, damage string) {
		damaged := original[:min(int(start), len(original))] + damage + original[min(int(start)+len(damage), len(original)):]
		for _, texts := range [][]string{{original, damaged}, {damaged, original}} {
			shared := newSharedBlocks(100)
			for _, text := range texts {
				got, gotFault := new(document).parseTextSharing(text, shared)
				want, wantFault := new(document).parseText(text)
				require.Equal(t, wantFault, gotFault, "%q", texts)
				require.True(t, reflect.DeepEqual(want.root, got.root), "%q", texts)
			}
		}
	})
}
