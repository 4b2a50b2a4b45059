package exclude_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/exclude"
)

func TestAnExceptionMayStartWithADot(t *testing.T) {
	top := t.TempDir()
	patterns := exclude.New([]string{"./apps/*", "!./apps/cart.yaml"}, top)
	assert.True(t, patterns.Match(filepath.Join(top, "apps", "till.yaml"), false))
	assert.False(t, patterns.Match(filepath.Join(top, "apps", "cart.yaml"), false))
}
