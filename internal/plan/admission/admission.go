// Package admission finds the changes that a cluster refuses: by the API server's own validation, by the
// policies and CRDs in the input, or by a custom kind's webhook.
package admission

import (
	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/plan/change"
)

// Checker asks the API server of each object's cluster.
type Checker struct {
	*change.Set
	servers apiserver.Cache
}
