package helm

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/fixture/testgit"
	"github.com/kascade/kascade/internal/source/git"
	"github.com/kascade/kascade/internal/workspace"
)

func TestOfWhatGitIgnoresAChartHasOnlyItsDependencies(t *testing.T) {
	t.Chdir(t.TempDir())
	testgit.NewRepository(t, ".")
	testfile.WriteAll(t, ".", map[string]string{
		".gitignore": "*.tgz\n*.local.yaml\n", "web/Chart.yaml": "", "web/charts/db.tgz": "",
		"web/templates/web.yaml": "", "web/templates/web.local.yaml": "",
	})
	tree := git.OpenWorkTree(t.Context())
	defer tree.Close()

	found, fault := listChart(&workspace.Workspace{FS: tree}, "web")
	require.Nil(t, fault)
	var names []string
	for _, f := range found {
		names = append(names, f.Name)
	}
	assert.Equal(t, []string{"Chart.yaml", "charts/db.tgz", "templates/web.yaml"}, names)
}
