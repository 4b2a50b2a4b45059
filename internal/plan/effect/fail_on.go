package effect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/suggest"
)

// FailOn lists what makes a plan fail. It comes from --fail-on or the config file.
type FailOn struct {
	Effects []Effect
	Risks   []Risk
	Unknown bool
}

// [ParseFailOn] accepts these names as well as the names of the effects and the risks.
const (
	failOnUnknown = "unknown"
	failOnNothing = "none"
)

// FailOnNames returns the names that [ParseFailOn] takes.
func FailOnNames() []string {
	var names []string
	for _, e := range All {
		names = append(names, string(e))
	}
	for _, risk := range Risks {
		names = append(names, string(risk))
	}
	return append(names, failOnUnknown, failOnNothing)
}

// ParseFailOn reads the names of some effects and risks, and "unknown". The name "none" adds nothing.
func ParseFailOn(names []string) (FailOn, error) {
	var f FailOn
	for _, name := range names {
		switch name = strings.TrimSpace(name); {
		case slices.Contains(All, Effect(name)):
			f.Effects = append(f.Effects, Effect(name))
		case slices.Contains(Risks, Risk(name)):
			f.Risks = append(f.Risks, Risk(name))
		case name == failOnUnknown:
			f.Unknown = true
		case name != failOnNothing:
			return f, fmt.Errorf("%q is not an effect or a risk; %s", name, suggest.Remedy(name, FailOnNames()))
		}
	}
	return f, nil
}
