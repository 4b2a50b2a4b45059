// Package machinetemplatehasher names each Cluster API machine template after its spec, and
// rewrites the references to it, so that an edit rolls the machines and is not rejected.
package machinetemplatehasher

import (
	_ "embed"

	"github.com/kascade/kascade/internal/builtin"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/reason"
	"github.com/kascade/kascade/sdk"
)

//go:embed README.md
var manual string

// Function returns machine-template-hasher.
func Function() *sdk.Function {
	return builtin.Define("machine-template-hasher", manual, Spec{})
}

// Spec is the config of machine-template-hasher.
type Spec struct {
	sdk.Mutation
	// Mark each template so that Argo CD and Flux keep the old one while machines still use it.
	ProtectFromPrune bool `json:"protectFromPrune,omitempty"`
}

// Validate has nothing to add to what decoding checks.
func (*Spec) Validate(*krm.Problems) {}

// Apply names each template after its spec.
func (s *Spec) Apply(run *krm.Run) {
	hashed := map[*manifest.Object]bool{}
	for round := range rounds {
		templates := findTemplates(run, round)
		// The references are updated first, because they are resolved by the names that the templates have before the
		// rename.
		redirectAll(run, templates)
		for _, t := range templates {
			if !t.editable {
				continue
			}
			hashed[t.object] = true
			t.rename(run)
			if s.ProtectFromPrune {
				protectFromPrune(run, t.object)
			}
		}
	}
	if s.ProtectFromPrune && len(hashed) == 0 {
		run.Warnf(manifest.Field{}, "protectFromPrune has no effect, since this step hashes no template; check select and exclude, and that the templates are in the input")
	}
	run.Settle(reason.TemplateChanged, hashed, "changed, and machine-template-hasher names it after the new spec")
}
