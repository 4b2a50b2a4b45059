package ownerlinker

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/reason"
	"github.com/kascade/kascade/sdk/fntest"
)

func TestFixtures(t *testing.T) { fntest.Run(t, Function(), "../../fixtures/owner-linker") }

func TestChecksumIsPinned(t *testing.T) {
	// The sha256sum of
	// {"annotations":{"tkg.tanzu.vmware.com/tkg-ip-family":"ipv6"},"spec":{"paused":false,"topology":{"class":"standard","version":"v1.30.2"}}}
	const want = "8c0b32efcbb0742ac2935b9110d5310018d1fde44ad9ce026c387172a0fafe5c"
	clusters := fixture.Parse(t, testfile.Read(t, "testdata/same-checksum.yaml"))
	require.Len(t, clusters, 2)
	for _, cluster := range clusters {
		assert.Equal(t, want, checksum(cluster), cluster.Name())
	}
}

func TestARuleMayHaveTheGroupV1AsInTheFirstRelease(t *testing.T) {
	_, err := New(Spec{Rules: []Rule{{Owner: GroupKind{Group: "example.com", Kind: "Database"}, Child: GroupKind{Group: "v1", Kind: "ConfigMap"}}}})
	assert.NoError(t, err)
}

func TestResultsCarryTheReasonsThatLintReads(t *testing.T) {
	for name, want := range map[string]krm.Reason{"no-owner": reason.NoOwner, "two-owners": reason.NoOwner, "rival-configs": reason.RivalConfigs} {
		reasons := map[krm.Reason]bool{}
		for _, result := range fixture.ResultsOf(t, Function(), name) {
			if result.Severity != krm.Info {
				reasons[result.Reason] = true
			}
		}
		assert.Equal(t, map[krm.Reason]bool{want: true}, reasons, name)
	}
}
