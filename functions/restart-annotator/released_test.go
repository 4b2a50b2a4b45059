package restartannotator

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/checksum"
	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
)

// testdata/v0.1.0.yaml is what release v0.1.0 wrote with configChecksum set. Never regenerate that file.
func TestReleasedChecksumsStay(t *testing.T) {
	released := testfile.Read(t, "testdata/v0.1.0.yaml")
	edited := func(spec *Spec) (names []string) {
		var session krm.Session
		session.Run(krm.NewStep(Function(), spec), fixture.Parse(t, released))
		require.False(t, session.Failed(), "%v", session.Results)
		for _, result := range session.Results {
			if result.IsChange() && result.Field.Last().Key == checksum.Annotation {
				names = append(names, result.Field.Object().Name())
			}
		}
		return slices.Compact(names)
	}
	assert.Equal(t, []string{"also-generated"}, edited(&Spec{ConfigChecksum: true}), "only the checksum that missed a Secret moves")
	assert.Empty(t, edited(&Spec{ConfigChecksum: true, FollowGenerators: new(false)}))

	stale := checksum.FindStale(fixture.Parse(t, released), kinds.Table{}, "")
	require.Len(t, stale, 1)
	assert.Equal(t, "SealedSecret sealed", stale[0].Suspects[0].String())
}
