package rules

import "github.com/kascade/kascade/internal/krm"

// Unreadable has no check of its own: the code that reads the files reports it. It cannot be disabled.
var Unreadable = &Rule{
	ID: "unreadable-input", Severity: krm.Error,
	Summary: "A file, package or kustomization cannot be read",
	Fix:     "repair it; what it holds has not been checked",
}

// LinterFunction is the name of the function that runs these rules.
const LinterFunction = "manifest-linter"

var functionError = &Rule{
	ID: "function-error", Severity: krm.Error,
	Summary: "A function in the package's pipeline reports an error",
	Fix:     "run `kascade render` to see all that the function says",
	unit: func(r report, u *unit) {
		for _, result := range u.Results {
			// The linter's own results would repeat every finding.
			if result.Severity == krm.Error && result.Function != LinterFunction {
				r.withFix("%s", result.Fix).addf(result.Field, "%s: %s", result.Function, result.Message)
			}
		}
	},
}
