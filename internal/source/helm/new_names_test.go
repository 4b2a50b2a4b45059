package helm

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/source/remote/remotetest"
	"github.com/kascade/kascade/internal/syncpolicy"
)

func TestAJobInAPackedSubchartMayBeNamedPerUpgrade(t *testing.T) {
	for name, isNew := range map[string]bool{"migrate-{{ .Release.Revision }}": true, "migrate-{{ .Release.Name }}": false} {
		r := newRepository(t, "")
		testfile.Write(t, r.path("app/charts/db-1.0.0.tgz"), remotetest.Files{
			"db/Chart.yaml":         "apiVersion: v2\nname: db\nversion: 1.0.0\n",
			"db/templates/job.yaml": "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: " + name + "\n",
		}.Archive(t))
		objects := r.render(Release{})
		require.Len(t, objects, 1)
		assert.Equal(t, isNew, syncpolicy.IsNamedPerUpgrade(objects[0]), name)
	}
}
