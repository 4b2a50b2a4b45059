package source

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/workspace"
)

// Render builds the units under the paths, runs their pipelines, and returns one outcome for all of them. The plain
// manifests of all paths form one unit, so a function can copy values from an object under one path to objects under
// another.
//
// An error means wrong usage, a wrong config, or input that is unreadable or empty. The outcome is then nil, or has notes
// that explain the error.
func Render(ctx context.Context, paths []string, options Options) (*Outcome, error) {
	b, err := NewBuilder(options)
	if err != nil {
		return nil, err
	}
	units, notes, err := b.Discover(paths)
	if err != nil {
		return nil, err
	}
	if err := refuseMonorepo(units); err != nil {
		return nil, err
	}
	for _, unit := range units {
		if options.ForEdit && unit.Kind == Kustomization {
			return nil, b.refuseEdit(unit)
		}
	}
	units = joinPlain(units)
	outcomes, errs := make([]*Outcome, len(units)), make([]error, len(units))
	if err := Work(ctx, b.Progress, units, func(i int, unit Unit) []Unit {
		outcomes[i], errs[i] = b.build(ctx, unit, true)
		return nil
	}); err != nil {
		return nil, err
	}
	total := &Outcome{Notes: notes}
	for _, outcome := range outcomes {
		total.add(outcome)
	}
	if err := concludeRender(total, errors.Join(append(errs, refuseOverlap(total.rendered))...)); err != nil {
		return total, err
	}
	return total, refuseEmpty(total, strings.Join(workspace.OrHere(paths), ", "), options.ForEdit)
}

// refuseOverlap returns an error if two units hold the same file, since the later result would overwrite the earlier one.
func refuseOverlap(rendered []*rendering) error {
	units := map[string]*Unit{}
	for _, r := range rendered {
		for _, s := range r.sources {
			// Links are not followed here. Two packages may link to one file, and each may render it in its own way.
			path := workspace.Absolute(s.Path)
			if other := units[path]; other != nil && s.file != nil && slices.ContainsFunc(s.file.Objects, krm.IsApplied) {
				return r.files.Errorf(s.Path, "the file is part of both %s and %s; name only one of them", other.Name, r.unit.Name)
			}
			units[path] = &r.unit
		}
	}
	return nil
}

// refuseEmpty returns an error if a render gave no objects. A GitOps tool would take an empty result for a good one, and
// prune everything.
func refuseEmpty(outcome *Outcome, input string, forEdit bool) error {
	switch {
	case krm.Failed(outcome.Results) || len(outcome.Objects) > 0 || forEdit && len(outcome.Local) > 0:
		return nil
	case outcome.read == 0:
		return diag.Errorf("%s: no Kubernetes objects are here; name a folder or file of manifests", input)
	default:
		return diag.Errorf("%s: nothing is left to apply, as every object is local config or was removed by a function; check the path and the pipeline", input)
	}
}

func refuseMonorepo(units []Unit) error {
	var lines []string
	for _, unit := range units {
		if unit.nested {
			lines = append(lines, fmt.Sprintf("  %s (%s)", unit.Name, unit.Kind))
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return diag.Errorf("the folder has packages further down, each with a result of its own; render one of these:\n%s", strings.Join(lines, "\n"))
}

// joinPlain merges every plain unit into the first.
func joinPlain(units []Unit) (joined []Unit) {
	first := -1
	for _, unit := range units {
		if unit.Kind == Plain && first >= 0 {
			plain := &joined[first]
			plain.sources, plain.faults = append(plain.sources, unit.sources...), append(plain.faults, unit.faults...)
			continue
		}
		if unit.Kind == Plain {
			first = len(joined)
		}
		joined = append(joined, unit)
	}
	if len(joined) == 1 {
		joined[0].hasSiblings = false
	}
	return joined
}
