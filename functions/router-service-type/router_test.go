package routerservicetype

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/reason"
)

func TestWarningsCarryTheReasonsThatLintReads(t *testing.T) {
	for name, want := range map[string]krm.Reason{"existing-types": reason.PendingLoadBalancer, "source-ranges": reason.UnenforcedCIDRs} {
		var reasons []krm.Reason
		for _, result := range fixture.ResultsOf(t, Function(), name) {
			if result.Severity == krm.Warning {
				reasons = append(reasons, result.Reason)
			}
		}
		assert.Equal(t, []krm.Reason{want}, reasons, name)
	}
}
