package manifest_test

import (
	"strings"
	"testing"

	"github.com/kascade/kascade/internal/manifest"
)

func TestKeyThatIsTooLongForASecretHidesEveryKey(t *testing.T) {
	for length, wantHidden := range map[int]int{253: 0, 254: 2} {
		data := manifest.NewMap().With("user", manifest.NewString("a")).With(strings.Repeat("k", length), manifest.NewString("b"))
		if hidden := manifest.SecretData.HiddenKeys(data); len(hidden) != wantHidden {
			t.Errorf("a key of %d characters hides %d keys, want %d", length, len(hidden), wantHidden)
		}
	}
}
