package lint_test

import (
	"strings"
	"testing"

	"github.com/kascade/kascade/internal/syncpolicy"
)

func TestAnApplicationThatReplacesTakesALargeObject(t *testing.T) {
	large := []string{"{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: " + strings.Repeat("a", 300<<10) + "}}"}
	checkScenesUnder(t, syncpolicy.Policy{Tool: syncpolicy.ArgoCD}, []scene{{"applied", large, "last-applied-size"}})
	checkScenesUnder(t, syncpolicy.Policy{Tool: syncpolicy.ArgoCD, Replaces: true}, []scene{{"replaced", large, ""}})
}
