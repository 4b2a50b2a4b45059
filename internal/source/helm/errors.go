package helm

import (
	"fmt"
	"regexp"
	"strings"

	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
)

// chartFault returns an error about a chart as a whole.
func (r *rendering) chartFault(c *chart.Chart, format string, args ...any) *diag.Diagnostic {
	return r.textOf(c, ChartFile).fault(0, format, args...)
}

var unloadable = regexp.MustCompile(`^cannot load (\S+): `)

// loadFault explains an error of Helm's loader.
func loadFault(own map[string]*text, err error) *diag.Diagnostic {
	found := unloadable.FindStringSubmatch(err.Error())
	switch {
	case found == nil:
		return own[ChartFile].fault(0, "Helm refuses the chart (%s); correct this file", strings.TrimPrefix(err.Error(), "validation: "))
	case found[1] == valuesFile:
		return yamlFault(own[valuesFile], notValues)
	}
	return yamlFault(own[found[1]], "Helm cannot read the file (%s); correct it", strings.TrimPrefix(err.Error(), found[0]))
}

// yamlFault explains why Helm could not read a YAML file. It prefers the error of kascade's own parser, which names the
// line and quotes no value. If that parser finds no fault, the message is made from format and args.
func yamlFault(t *text, format string, args ...any) *diag.Diagnostic {
	if _, err := new(manifest.Lenient).ParseDocuments(t.Shown, t.data); err != nil {
		fault := diag.Split(err)[0]
		return t.fault(fault.Line, "%v", withoutPlace(fault))
	}
	return t.fault(0, format, args...)
}

var notAMap = regexp.MustCompile(`type mismatch on (\S+):`)

// valuesFault explains an error in merging the values of a chart and its subcharts. It does not pass on Helm's text, which
// quotes a value that may be secret.
func (r *rendering) valuesFault(root *chart.Chart, err error) *diag.Diagnostic {
	if found := notAMap.FindStringSubmatch(err.Error()); found != nil {
		return r.chartFault(root, "the value %s is not a map, and a subchart has that name; put the subchart's values under it", found[1])
	}
	return r.chartFault(root, "Helm cannot merge the values with those of the subcharts; run helm template to see why")
}

// withoutPlace returns a diagnostic without its file and line, so that it can be quoted inside another message.
func withoutPlace(fault *diag.Diagnostic) *diag.Diagnostic {
	return &diag.Diagnostic{Severity: fault.Severity, Message: fault.Message, Fix: fault.Fix}
}

// outputFault reports a fault in a template's output. The fault's line number counts lines of the output, so it goes into
// the message text and not into the position.
func (t templateFile) outputFault(fault *diag.Diagnostic) *diag.Diagnostic {
	where := "in the template's output"
	if fault.Line > 0 {
		where = fmt.Sprintf("in line %d of a document that the template gives", fault.Line)
	}
	return t.fault(0, "%s: %v", where, withoutPlace(fault))
}
