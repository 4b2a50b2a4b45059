package manifest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHeadersAreThoseOfAWholeParse(t *testing.T) {
	const head = "apiVersion: v1\nkind: Pod\n"
	for name, text := range map[string]string{
		"metadata last":         head + "spec:\n  name: inner\n# a comment\n\n  more: 1\nmetadata:\n  name: web\n",
		"a list with no indent": head + "rules:\n- name: inner\nmetadata: {name: web}\n",
		"two documents":         head + "metadata: {name: a}\nspec:\n  x: 1\n---\n" + head + "metadata: {name: b}\n",
		"CRLF":                  "apiVersion: v1\r\nkind: Pod\r\nspec:\r\n  x: 1\r\n\r\nmetadata: {name: web}\r\n",
		"an anchor in the spec": head + "spec:\n  name: &name web\nmetadata: {name: *name}\n",
		"a key inside a string": head + "metadata: {name: web}\nspec:\n  text: 'one\nkind: Job\n  two'\n",
		"a spec inside a List":  "apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: Pod\n  spec:\n    x: 1\n  metadata: {name: web}\n",
	} {
		t.Run(name, func(t *testing.T) {
			headersOf := func(file *File, err error) (headers []string) {
				require.NoError(t, err)
				for _, object := range file.Objects {
					headers = append(headers, object.String()+string(object.Node().Get("metadata").JSON()))
				}
				return headers
			}
			assert.Equal(t, headersOf(ParseFile("a.yaml", []byte(text))), headersOf(ParseHeaders("a.yaml", []byte(text))))
		})
	}
}

func TestHeadersLeaveTheSpecUnparsed(t *testing.T) {
	file, err := ParseHeaders("a.yaml", []byte("apiVersion: v1\nkind: Pod\nspec:\n  broken: [\nmetadata: {name: web}\n"))
	require.NoError(t, err)
	assert.Equal(t, "web", file.Objects[0].Name())
}
