package lint

import (
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/suggest"
)

// Threshold is the least severity that fails a run.
type Threshold string

// The thresholds.
const (
	OnError   Threshold = "error"
	OnWarning Threshold = "warning"
	OnInfo    Threshold = "info"
	Never     Threshold = "none"
)

// Choices lists the thresholds.
func (Threshold) Choices() []string {
	return []string{string(OnError), string(OnWarning), string(OnInfo), string(Never)}
}

// Check returns an error unless the threshold is one of the choices.
func (t Threshold) Check() error {
	if slices.Contains(t.Choices(), string(t)) {
		return nil
	}
	return diag.Errorf("unknown level %q; %s", t, suggest.Remedy(string(t), t.Choices()))
}

// Fails reports whether a finding reaches the threshold.
func (t Threshold) Fails(finding Finding) bool {
	switch t {
	case OnError:
		return finding.Severity == krm.Error
	case OnWarning:
		return finding.Severity != krm.Info
	default:
		return t == OnInfo
	}
}
