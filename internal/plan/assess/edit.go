package assess

import (
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/admission"
	"github.com/kascade/kascade/internal/plan/caveats"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/deployer"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/exposure"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/outage"
	"github.com/kascade/kascade/internal/plan/restart"
)

// assessEdit fills in the change of an object that exists before and after the change. It reports false if the stored object
// stays the same.
func (a *assessment) assessEdit(c *change.Change, before, after *manifest.Object) bool {
	e := a.server.Edit(c)
	if before.APIVersion() != after.APIVersion() {
		e.Fields = append(e.Fields, change.Field{Change: fields.At(manifest.NewString(before.APIVersion()), manifest.NewString(after.APIVersion()), "apiVersion")})
	}
	caveats.AddIneffectiveFields(e)
	e.Effect = effect.Update
	switch {
	case a.deployers.IsUninstalledFirst(c.Pair):
		exposure.AssessEdit(e)
		deployer.Reinstall(e)
		a.server.CheckCreation(c)
	case len(e.Fields) == 0:
		return false
	case !a.deployers.PassOver(c):
		a.assessUpdate(e)
	}
	if e.Effect == effect.Update {
		e.Decide(effect.Update, e.AllFields())
	}
	return true
}

// assessUpdate judges an edit that the deployer, such as Flux or Argo CD, does not skip. It first sets aside the fields that
// the deployer is set to ignore.
func (a *assessment) assessUpdate(e *change.Edit) {
	ignoresSome := deployer.ApplyIgnoreRules(e)
	if !e.Unapplied {
		if ignoresSome {
			a.server.Reapply(e)
		}
		a.assessSent(e)
	}
	if ignoresSome {
		e.Note("its " + e.Pair.After.In.Owner.GroupKind().Kind + " is set to ignore fields that change here, so the cluster keeps their values")
	}
}

// assessSent finds what the cluster does with the fields that are sent to it.
func (a *assessment) assessSent(e *change.Edit) {
	a.judge(e)
	restart.Assess(e, a.rollouts)
	a.fleet.Assess(e)
	exposure.AssessEdit(e)
	outage.AssessLoadBalancer(e)
	deployer.AnswerRefusals(e, admission.Refusals(e))
	admission.TellRemarks(e)
	caveats.Note(e)
}
