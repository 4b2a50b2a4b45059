package kinds

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

var (
	keda      = Project("kedacore/keda", "v2.20.2", "config/crd/bases/keda.sh_%s.yaml")
	jobSet    = Project("kubernetes-sigs/jobset", "v0.12.0", "config/components/crd/bases/jobset.x-k8s.io_%s.yaml")
	training  = Project("kubeflow/trainer", "v1.9.4", "manifests/base/crds/kubeflow.org_%s.yaml")
	mpi       = Project("kubeflow/mpi-operator", "v0.8.0", "manifests/base/kubeflow.org_%s.yaml")
	workflows = Project("argoproj/argo-workflows", "v4.1.2", "manifests/base/crds/full/argoproj.io_%s.yaml")
	tekton    = Project("tektoncd/pipeline", "v1.15.0", "config/300-crds/300-%s.yaml")
)

// trainingRow returns the row of a Kubeflow job, which has a template for each role.
func trainingRow(name string, source Source, replicaSpecs string, roles ...string) Row {
	row := Row{
		Kind: kind("kubeflow.org", name), Source: source, Workload: true,
		OnEdit: NextPod, PodLabelKeys: append([]string{"training.kubeflow.org/"}, jobLabelKeys...),
	}
	for _, role := range Under("spec."+replicaSpecs, roles...) {
		row.Templates = append(row.Templates, TemplateAt(Pods, role+".template"))
	}
	return row
}

// workflowRow returns the row of a kind that has an Argo workflow's spec at a path. Functions add no podMetadata to an
// object with a workflowTemplateRef, since a workflow controller with templateReferencing set would refuse the object.
func workflowRow(name, file, spec string, onEdit OnEdit) Row {
	return Row{
		Kind: kind(argoGroup, name), Source: workflows(file), Workload: true,
		Templates: []TemplatePlace{PodMetadataAt(spec, "podMetadata").withSpec(".").unless("workflowTemplateRef")},
		OnEdit:    onEdit, PodFields: Under(spec, "templates", "templateDefaults", "volumes", "affinity", "nodeSelector", "tolerations", "podSpecPatch"),
		PodLabelKeys: []string{"workflows.argoproj.io/"}, PodLabelMaps: []string{spec + ".templates[].metadata.labels"},
	}
}

// tektonRow returns the row of a kind whose own labels and annotations Tekton hands down to the pods.
func tektonRow(name, file string, onEdit OnEdit, podFields ...string) Row {
	row := Row{
		Kind: kind("tekton.dev", name), Source: tekton(file), Workload: true, Templates: []TemplatePlace{ownMetadata},
		OnEdit: onEdit, PodFields: Under("spec", podFields...), PodLabelKeys: []string{"tekton.dev/", "app.kubernetes.io/managed-by"},
	}
	if onEdit == Refuses {
		row.Holds = []Hold{holdIf("it is pending, so it may change until it starts", "spec.status", name+"Pending")}
	}
	return row
}

// RollsOutGradually reports whether KEDA lets a ScaledJob's running Jobs finish when its spec changes.
func RollsOutGradually(scaledJob *manifest.Node) bool {
	spec := scaledJob.Get("spec")
	return cmp.Or(spec.Get("rolloutStrategy").Text(), spec.Get("rollout", "strategy").Text()) == "gradual"
}

// batchRows are the custom kinds whose pods run to an end.
var batchRows = []Row{
	{
		Kind: ScaledJob, Source: keda("scaledjobs"), Workload: true, Templates: podsAt("spec.jobTargetRef.template"),
		Selectors: []SelectorPlace{{Path: "spec.jobTargetRef.selector", Role: Owner}},
		OnEdit:    NextJob, PodLabelKeys: append([]string{"scaledjob.keda.sh/", "app.kubernetes.io/"}, jobLabelKeys...),
	},
	{
		Kind: kind("jobset.x-k8s.io", "JobSet"), Source: jobSet("jobsets"), Workload: true,
		Templates: []TemplatePlace{TemplateAt(Pods, "spec.replicatedJobs[].template.spec.template").with(Immutable)},
		OnEdit:    Refuses, PodLabelKeys: slices.Concat([]string{"jobset.sigs.k8s.io/"}, jobLabelKeys),
		Holds: []Hold{holdIf("it is suspended, so its pods' metadata, nodeSelector, tolerations and schedulingGates may change, and nothing else", "spec.suspend", "true")},
	},
	{
		Kind: kind(kruiseGroup, "BroadcastJob"), Source: kruise("broadcastjobs"), Workload: true, Templates: podsAt("spec.template"),
		OnEdit: NextPod, PodLabelKeys: []string{"broadcastjob-name", "broadcastjob-controller-uid"},
	},

	trainingRow("PyTorchJob", training("pytorchjobs"), "pytorchReplicaSpecs", "Master", "Worker"),
	trainingRow("TFJob", training("tfjobs"), "tfReplicaSpecs", "Chief", "Master", "PS", "Worker", "Evaluator"),
	trainingRow("XGBoostJob", training("xgboostjobs"), "xgbReplicaSpecs", "Master", "Worker"),
	trainingRow("MPIJob", mpi("mpijobs"), "mpiReplicaSpecs", "Launcher", "Worker"),

	workflowRow("Workflow", "workflows", "spec", NextPod),
	workflowRow("WorkflowTemplate", "workflowtemplates", "spec", NextJob),
	workflowRow("CronWorkflow", "cronworkflows", "spec.workflowSpec", NextJob),

	tektonRow("Task", "task", NextJob, "steps", "stepTemplate", "sidecars", "volumes"),
	tektonRow("Pipeline", "pipeline", NextJob, "tasks", "finally"),
	tektonRow("TaskRun", "taskrun", Refuses, "taskRef", "taskSpec", "params", "workspaces", "podTemplate", "serviceAccountName"),
	tektonRow("PipelineRun", "pipelinerun", Refuses, "pipelineRef", "pipelineSpec", "params", "workspaces", "taskRunTemplate", "taskRunSpecs"),
}
