package apiserver

import (
	"regexp"
	"strings"
)

// warningPath matches the path at the start of a warning.
var warningPath = regexp.MustCompile(`^([a-z]\w*(?:[.\[]\S*)?): (.*)`)

func (l *locator) warningsOf(warnings []string) (problems []Problem) {
	for _, warning := range warnings {
		p := Problem{Message: warning}
		if parts := warningPath.FindStringSubmatch(warning); parts != nil && l.root.Get(strings.FieldsFunc(parts[1], isPathMark)[0]) != nil {
			p.Path, p.Message = l.resolve(parts[1], ""), parts[2]
		}
		if !l.isNoise(p) {
			problems = append(problems, p)
		}
	}
	return problems
}

func isPathMark(r rune) bool { return r == '.' || r == '[' }

// isNoise reports whether a warning is one that a manifest's author cannot or need not act on. A finalizer's name is chosen
// by its controller. The formats in a CRD are written by a generator. Rounding 1.2Gi to whole bytes does no harm.
func (l *locator) isNoise(p Problem) bool {
	return strings.Contains(p.Message, "prefer a domain-qualified finalizer name") || strings.HasPrefix(p.Message, "unrecognized format") ||
		strings.HasPrefix(p.Message, "fractional byte value") && !strings.HasSuffix(l.at(p.Path).Text(), "m")
}
