package manifest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const nested = "a: 1\nb:\n  c: 2\n  d:\n  - e: 3\n    f: 4\n  - 5\n  g: 6\nh: 7\n"

func documentOf(text string) *document {
	d := &document{text: text, maxBytes: MaxDocumentBytes}
	d.parse()
	return d
}

func TestTheHeadConfirmsOnlyTheRightValue(t *testing.T) {
	d := documentOf(nested)
	for _, edit := range [][2]string{{"a: 1", "a: 9"}, {"  c: 2\n", ""}, {"e: 3", "e: 3\n    z: 9"}, {"f: 4", "f: [9]"}} {
		text := strings.Replace(nested, edit[0], edit[1], 1)
		want := documentOf(text).root
		assert.True(t, Equal(want, d.predict(text)), edit)
		assert.False(t, d.confirms(text, want.With("h", NewInt(9)), changedHead), "%v: the tail needed an edit too", edit)
	}
}

// FuzzPredict checks that predict agrees with a whole parse after any change to the text, even one that no splicer makes.
func FuzzPredict(f *testing.F) {
	for start := range len(nested) {
		for _, damage := range []string{"", "|\n", "h: 1\n", "\n z:\n", "\"", " ", "? ", "- "} {
			f.Add(nested, uint8(start), uint8(start%3), damage)
		}
	}
	f.Fuzz(func(t *testing.T, original string, start, length uint8, damage string) {
		d, end := documentOf(original), int(start)+int(length)
		text := original[:min(int(start), len(original))] + damage + original[min(end, len(original)):]
		if d.root.Len() == 0 || len(split(original)) > 1 || len(split(text)) > 1 {
			return
		}
		if predicted := d.predict(text); predicted != nil && !repeatsAKey(predicted) {
			require.True(t, d.means(text, predicted), "%q is not %s", text, predicted.JSON())
		}
	})
}

// repeatsAKey reports whether any map in n has a key twice. A wanted value never does, so a prediction with a repeated
// key cannot confirm a wrong edit.
func repeatsAKey(n *Node) bool {
	for _, child := range n.children {
		if repeatsAKey(child) {
			return true
		}
	}
	return n.kind == Map && len(lastOfEachKey(n.children)) < len(n.children)
}
