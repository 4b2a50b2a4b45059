// Package admission finds the changes that a cluster refuses: by the API server's own validation, by the
// policies and CRDs in the input, or by a custom kind's webhook.
package admission

import (
	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/plan/change"
)

// Checker finds what each object's cluster would refuse. It runs the API server's own code in this process.
type Checker struct {
	*change.Set
	servers apiserver.Cache
}
