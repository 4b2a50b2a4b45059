package flux

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/workspace"
)

// onDisk implements only Files, the one method that [readMerged] calls.
type onDisk struct{ deploy.Sources }

func (onDisk) Files(checkout deploy.Checkout) *workspace.Workspace {
	return &workspace.Workspace{NamesFrom: checkout.Root}
}

func TestAMergeSkipsNullAndRefusesAList(t *testing.T) {
	checkout := deploy.Checkout{Root: workspace.Resolve(t.TempDir())}
	testfile.WriteAll(t, checkout.Root, map[string]string{"base.yaml": "a: 1\n", "null.yaml": "null\n---\nb: 2\n", "list.yaml": "[b]\n"})

	file, err := readMerged(onDisk{}, []origin{{checkout, "base.yaml"}, {checkout, "null.yaml"}})
	require.NoError(t, err)
	assert.JSONEq(t, `{"a": 1, "b": 2}`, string(file.Data))

	_, err = readMerged(onDisk{}, []origin{{checkout, "base.yaml"}, {checkout, "list.yaml"}})
	assert.ErrorContains(t, err, "list.yaml:1: this is not a YAML map")
}
