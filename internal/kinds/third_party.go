package kinds

import (
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// IsThirdParty reports whether a kind is neither built in nor in a group under k8s.io. So VolumeSnapshot is
// not third-party, although a CRD defines it.
func IsThirdParty(kind manifest.GroupKind) bool {
	return strings.Contains(kind.Group, ".") && !strings.HasSuffix(kind.Group, ".k8s.io")
}
