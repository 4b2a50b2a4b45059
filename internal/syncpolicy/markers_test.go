package syncpolicy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/syncpolicy"
)

func TestHelmReadsKeepInAnyCaseOnlyWhenItUninstalls(t *testing.T) {
	claim := fixture.Parse(t, "{kind: PersistentVolumeClaim, metadata: {name: data, annotations: {helm.sh/resource-policy: Keep}}}")[0]
	assert.Equal(t, syncpolicy.FluxHelm, syncpolicy.SparedBy(claim, syncpolicy.FluxHelm))
	assert.Empty(t, syncpolicy.KeptBy(claim, syncpolicy.FluxHelm))
}
