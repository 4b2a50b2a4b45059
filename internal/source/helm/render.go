package helm

import (
	"context"
	"io"
	"log"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/helm/standin"
	"github.com/kascade/kascade/internal/workspace"
)

// rendering holds the state for rendering one release in a worker process. It follows the steps of `helm template`.
type rendering struct {
	request
	files workspace.FS
	// texts has the source of each file that Helm has loaded.
	texts map[*common.File]*text
	// templates has the templates of the enabled charts, by the names that Helm's engine gives them.
	templates map[string]templateFile
	sources   valueSources
	standIns  standin.Set
	omitted   []*diag.Unavailable
}

func newRendering(files workspace.FS, r request) *rendering {
	return &rendering{request: r, files: files, texts: map[*common.File]*text{}, templates: map[string]templateFile{}}
}

func (r *rendering) run(ctx context.Context) ([]*manifest.Object, error) {
	// Helm logs warnings that quote values, which may be secret.
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)

	root, err := r.load(r.Chart)
	if err != nil {
		return nil, err
	}
	capabilities, err := capabilitiesOf(r.Release)
	if err != nil {
		return nil, r.chartFault(root, "%v", err)
	}
	if fault := r.checkInstallable(root, capabilities); fault != nil {
		return nil, fault
	}
	top, err := r.templateData(root, capabilities)
	if err != nil {
		return nil, err
	}
	r.indexTemplates(root, nil)
	r.sources = append(r.sources, r.defaultsOf(root, nil)...)
	values, _ := top["Values"].(common.Values) // Helm has just set this key
	if !r.Release.SkipSchema {
		if faults := r.checkSchemas(root, values, nil); len(faults) > 0 {
			return nil, diag.Join(faults)
		}
	}
	funcs := r.standIns.Funcs()
	maps.Copy(funcs, refusalFuncs())
	asked := &questions{served: capabilities.APIVersions, values: values, lookups: map[string]bool{}}
	funcs["lookup"], funcs["deepCopy"], funcs["mustDeepCopy"] = asked.lookup, deepCopy, deepCopy
	output, err := engine.Engine{CustomTemplateFuncs: funcs}.RenderWithContext(ctx, root, top)
	if err != nil {
		return nil, r.templateFault(root, err, values)
	}
	maps.DeleteFunc(output, func(name, _ string) bool { return strings.HasSuffix(name, "NOTES.txt") })
	asked.output = slices.Collect(maps.Values(output))
	r.omitted = asked.unanswered(r.templates)
	return r.objects(root, output, asked)
}

func (r *rendering) checkInstallable(root *chart.Chart, capabilities *common.Capabilities) *diag.Diagnostic {
	switch needed := root.Metadata.KubeVersion; {
	case root.Metadata.Type == libraryType:
		return r.chartFault(root, "this is a library chart, which cannot be installed; name a chart that depends on it")
	case chartutil.ValidateReleaseName(r.Release.Name) != nil:
		return r.chartFault(root,
			"Helm refuses the release name %q; use at most 53 lower-case letters, digits, dashes and dots", r.Release.Name)
	case needed != "" && !chartutil.IsCompatibleRange(needed, capabilities.KubeVersion.String()):
		return r.chartFault(root,
			"the chart needs Kubernetes %s, and is rendered for %s; change its kubeVersion, or the version of Kubernetes", needed, capabilities.KubeVersion.Version)
	}
	return nil
}

// templateData merges the values and decides which dependencies are enabled. It returns the top-level object of the
// templates, which holds .Values, .Release and so on.
func (r *rendering) templateData(root *chart.Chart, capabilities *common.Capabilities) (common.Values, error) {
	var err error
	if len(r.Defaults) > 0 {
		if root.Values, err = r.merge(root, r.Defaults); err != nil {
			return nil, err
		}
	}
	values, err := r.merge(root, r.Layers)
	if err != nil {
		return nil, err
	}
	if err := r.addDependencies(root, values); err != nil {
		return nil, err
	}
	options := common.ReleaseOptions{Name: r.Release.Name, Namespace: r.Release.Namespace, Revision: 1, IsInstall: true}
	// The last argument turns off Helm's schema check, which would follow a $ref to the network or the disk.
	// [rendering.checkSchemas] does the check instead.
	top, err := util.ToRenderValuesWithSchemaValidation(root, values, options, capabilities, true)
	if err != nil {
		return nil, r.valuesFault(root, err)
	}
	return top, nil
}
