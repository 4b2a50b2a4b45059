package kinds

import "slices"

var (
	spark = Project("kubeflow/spark-operator", "v2.5.2", "config/crd/bases/sparkoperator.k8s.io_%s.yaml")
	ray   = Project("ray-project/kuberay", "v1.7.0", "ray-operator/config/crd/bases/ray.io_%s.yaml")
	flink = Project("apache/flink-kubernetes-operator", "release-1.15.0", "helm/flink-kubernetes-operator/crds/%s.flink.apache.org-v1.yml")
)

// sparkRow returns the row of a kind that has an application's spec at a path.
func sparkRow(name, file, spec string, onEdit OnEdit) Row {
	row := Row{
		Kind: kind("sparkoperator.k8s.io", name), Source: spark(file), Workload: true, OnEdit: onEdit,
		PodFields: Under(spec, "driver", "executor", "image", "sparkVersion", "sparkConf", "hadoopConf", "mainClass", "mainApplicationFile",
			"arguments", "deps", "volumes", "nodeSelector", "dynamicAllocation", "monitoring"),
		PodLabelKeys: []string{"sparkoperator.k8s.io/", "spark-role", "spark-app-name", "spark-app-selector", "spark-exec-id", "spark-version"},
		PodLabelMaps: []string{"metadata.labels"},
		Config: []ConfigPlace{
			{Kind: ConfigMap, Path: spec + ".sparkConfigMap"}, {Kind: ConfigMap, Path: spec + ".hadoopConfigMap"},
			{Kind: ConfigMap, Path: spec + ".volumes[].configMap.name"}, {Kind: Secret, Path: spec + ".volumes[].secret.secretName"},
		},
	}
	for _, role := range Under(spec, "driver", "executor") {
		row.Templates = append(row.Templates, PodMetadataAt(role, "").withSpec("."))
		row.Config = slices.Concat(row.Config, envFromAt(role+".envFrom"), envAt(role+".env"),
			[]ConfigPlace{{Kind: ConfigMap, Path: role + ".configMaps[].name"}, {Kind: Secret, Path: role + ".secrets[].name"}})
	}
	return row
}

// rayRow returns the row of a kind that has a cluster's spec at a path.
func rayRow(name, file, spec string, onEdit OnEdit, holds ...Hold) Row {
	return Row{
		Kind: kind("ray.io", name), Source: ray(file), Workload: true,
		Templates: podsAt(Under(spec, "headGroupSpec.template", "workerGroupSpecs[].template")...),
		OnEdit:    onEdit, Holds: holds, PodFields: Under(spec, "rayVersion", "headGroupSpec.rayStartParams", "workerGroupSpecs.*.rayStartParams"),
		PodLabelKeys: []string{"ray.io/", "app.kubernetes.io/name", "app.kubernetes.io/created-by"},
	}
}

// computeRows are the kinds that run data processing engines.
var computeRows = []Row{
	// The operator submits the application again when its spec changes, even if it has completed.
	sparkRow("SparkApplication", "sparkapplications", "spec", RestartsPods),
	sparkRow("ScheduledSparkApplication", "scheduledsparkapplications", "spec.template", NextJob),

	rayRow("RayCluster", "rayclusters", "spec", RestartsPods,
		holdIf("its upgradeStrategy is not Recreate; each pod gets the template when it is deleted", "spec.upgradeStrategy.type", "", "None")),
	rayRow("RayService", "rayservices", "spec.rayClusterConfig", RestartsPods,
		holdIf("its upgradeStrategy is None; each pod gets the template when it is deleted", "spec.upgradeStrategy.type", "None")),
	rayRow("RayJob", "rayjobs", "spec.rayClusterSpec", NextJob),

	{
		Kind: kind("flink.apache.org", "FlinkDeployment"), Source: flink("flinkdeployments"), Workload: true,
		Templates: append([]TemplatePlace{overrideAt("spec", "podTemplate")}, podsAt("spec.jobManager.podTemplate", "spec.taskManager.podTemplate")...),
		OnEdit:    RestartsPods,
		PodFields: Under("spec", "image", "flinkVersion", "serviceAccount", "logConfiguration", "restartNonce",
			"jobManager.resource", "taskManager.resource", "job.jarURI", "job.entryClass", "job.args"),
		PodLabelKeys: []string{"type", "component"}, MorePodLabels: true,
	},
}
