package argocd

import (
	"slices"
	"strconv"

	"github.com/gobwas/glob"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/suggest"
)

// These are the parameters that an Application may set for kascade's sidecar, its Argo CD plugin. Argo CD shows an
// Application's parameters to every plugin, and the sidecar claims any Application that sets one of these. The names start
// with "kascade-" so that they cannot clash with another plugin's parameters.
const (
	// PipelineParameter has the same effect as the --pipeline flag.
	PipelineParameter = "kascade-pipeline"
	// RecurseParameter, IncludeParameter and ExcludeParameter replace the fields of spec.source.directory. Argo CD does not
	// let a source have both directory and plugin.
	RecurseParameter = "kascade-recurse"
	IncludeParameter = "kascade-include"
	ExcludeParameter = "kascade-exclude"
)

var parameterNames = []string{PipelineParameter, RecurseParameter, IncludeParameter, ExcludeParameter}

// Parameter is an entry of spec.source.plugin.parameters. It is untrusted input, since anyone who can edit the Application
// can set it.
type Parameter struct {
	Name string `json:"name"`
	// String is nil if the parameter has an array, a map or no value.
	String *string `json:"string"`
}

// IsKnown reports whether the parameter is one that kascade's sidecar takes.
func (p Parameter) IsKnown() bool { return slices.Contains(parameterNames, p.Name) }

// SidecarSettings are what an Application's parameters ask of kascade's sidecar. lint and plan use these settings too,
// because they must read the same files and refuse the same input as the sidecar.
type SidecarSettings struct {
	// Pipeline is "" if the Application names none.
	Pipeline  string
	Directory SidecarDirectory
}

// ReadSidecarSettings checks an Application's parameters, and returns what they ask for.
func ReadSidecarSettings(parameters []Parameter) (SidecarSettings, error) {
	var s SidecarSettings
	for i, p := range parameters {
		if !p.IsKnown() {
			return s, diag.Errorf("the Application has an unknown parameter %q; %s", p.Name, suggest.Remedy(p.Name, parameterNames))
		}
		repeats := func(other Parameter) bool { return other.Name == p.Name }
		if p.Name != PipelineParameter && slices.ContainsFunc(parameters[:i], repeats) {
			return s, diag.Errorf("the Application sets the parameter %s twice; set it once, and join patterns as {first,second}", p.Name)
		}
		if err := s.set(p); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (s *SidecarSettings) set(p Parameter) (err error) {
	switch p.Name {
	case PipelineParameter:
		if p.String == nil || *p.String == "" {
			return diag.Errorf("the parameter %s has no string; give a file of the repository, or %q", p.Name, deploy.DefaultPipeline)
		}
		s.Pipeline = *p.String
	case RecurseParameter:
		s.Directory.recurse, err = p.boolean()
	case IncludeParameter:
		s.Directory.include, err = p.pattern()
	case ExcludeParameter:
		s.Directory.exclude, err = p.pattern()
	}
	return err
}

func (p Parameter) boolean() (*bool, error) {
	if p.String != nil {
		if value, err := strconv.ParseBool(*p.String); err == nil {
			return &value, nil
		}
	}
	return nil, diag.Errorf(`the parameter %s is neither true nor false; write string: "true" or string: "false"`, p.Name)
}

func (p Parameter) pattern() (glob.Glob, error) {
	if p.String == nil {
		return nil, diag.Errorf("the parameter %s has no string; give one pattern, such as {*.yaml,*.yml}", p.Name)
	}
	return compile("the parameter "+p.Name, *p.String)
}
