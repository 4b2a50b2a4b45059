package namecheck_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/namecheck"
)

func TestOnlyAnAnnotationKeyMayHaveCapitalsInItsPrefix(t *testing.T) {
	require.NoError(t, namecheck.AnnotationKey("Example.com/team"))
	assert.ErrorContains(t, namecheck.LabelKey("Example.com/team"), `"Example.com/team" is not a label key`)
}
