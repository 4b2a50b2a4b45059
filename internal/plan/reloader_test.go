package plan_test

import "testing"

func TestARestartByReloaderAppliesNoSkippedEdit(t *testing.T) {
	config := object("v1 ConfigMap", "conf", "data: {a: <x|z>}")
	web := func(mark string) string {
		return running(deployment, "web, annotations: {configmap.reloader.stakater.com/reload: conf"+mark+"}", "replicas: <12|2>", "", "")
	}
	checkScenes(t, onlyOutages, map[string]scene{
		"applied": {[]string{config, web("")}, "Deployment web", ""},
		"skipped": {[]string{config, web(", kustomize.toolkit.fluxcd.io/ssa: IfNotPresent")}, "", ""},
	})
}

func TestReloaderRestartsWorkloads(t *testing.T) {
	const (
		auto, search = "reloader.stakater.com/auto: 'true'", "reloader.stakater.com/search: 'true'"
		restarts     = "web restart 3, conf update"
		stays        = "conf update"
	)
	reads := container("envFrom: [{configMapRef: {name: conf}}]")
	config := func(annotations string) string {
		return object("v1 ConfigMap", "conf, annotations: {"+annotations+"}", "data: {a: <x|z>, b: c}")
	}
	web := func(annotations, pod string) string {
		return running(deployment, "web, annotations: {"+annotations+"}", "replicas: 3", "", pod)
	}
	plain := config("")
	checkScenes(t, withCounts, map[string]scene{
		"auto":                     {[]string{plain, web(auto, reads)}, restarts, "Reloader restarts it, as ConfigMap conf changes"},
		"switched off":             {[]string{plain, web("reloader.stakater.com/auto: 'false'", reads)}, stays, "Reloader is not set to act on it"},
		"not used":                 {[]string{plain, web(auto, "")}, stays, ""},
		"another key":              {[]string{plain, web(auto, container("env: [{valueFrom: {configMapKeyRef: {name: conf, key: b}}}]"))}, restarts, ""},
		"mounted":                  {[]string{plain, web(auto, "volumes: [{name: v, configMap: {name: conf}}], "+container("volumeMounts: [{name: v}]"))}, restarts, ""},
		"not mounted":              {[]string{plain, web(auto, "volumes: [{name: v, configMap: {name: conf}}]")}, stays, ""},
		"for ConfigMaps":           {[]string{plain, web("configmap."+auto, reads)}, restarts, ""},
		"for Secrets":              {[]string{plain, web("secret."+auto, reads)}, stays, ""},
		"listed, not used":         {[]string{plain, web("configmap.reloader.stakater.com/reload: 'other, co.*'", "")}, restarts, ""},
		"a longer name":            {[]string{plain, web("configmap.reloader.stakater.com/reload: con", reads)}, stays, ""},
		"excluded":                 {[]string{plain, web(auto+", configmaps.exclude.reloader.stakater.com/reload: conf", reads)}, stays, ""},
		"ignored":                  {[]string{config("reloader.stakater.com/ignore: 'true'"), web(auto, reads)}, stays, ""},
		"a match":                  {[]string{config("reloader.stakater.com/match: 'true'"), web(search, reads)}, restarts, ""},
		"no match":                 {[]string{plain, web(search, reads)}, stays, ""},
		"labels alone":             {[]string{object("v1 ConfigMap", "conf, labels: {a: <x|z>}", "data: {a: b}"), web(auto, reads)}, stays, ""},
		"on the pods":              {[]string{plain, object(deployment, "web", "spec: {replicas: 3, template: {metadata: {annotations: {"+auto+"}}, spec: {"+reads+"}}}")}, restarts, ""},
		"paused":                   {[]string{plain, running(deployment, "web, annotations: {"+auto+"}", "paused: true", "", reads)}, stays, "held back"},
		"restarts anyway":          {[]string{plain, web(auto, "hostname: <a|b>, "+reads)}, restarts, silence},
		"a Job":                    {[]string{plain, running(job, "once, annotations: {"+auto+"}", "", "", reads)}, stays, "Reloader runs Job once"},
		"its own edit is rejected": {[]string{plain, web(auto, "restartPolicy: <Always|Never>, "+reads)}, "web rejected, conf update", "Reloader still acts on Deployment web"},
		"a skipped edit to zero": {[]string{plain, running(deployment, "web, annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent, "+auto+"}", "replicas: <3|0>", "", reads)},
			restarts, ""},
		"a partition": {[]string{plain, running(statefulSet, "web, annotations: {"+auto+"}", "replicas: 5, updateStrategy: {rollingUpdate: {partition: 2}}", "", reads)},
			restarts, "below its partition"},
		"a key that stays in the cluster": {[]string{object("v1 Secret", "conf", "stringData: {a: b<, c: d|>}"),
			web(auto, container("envFrom: [{secretRef: {name: conf}}]"))}, stays, "leaves a key"},
		"a generator": {[]string{object("bitnami.com/v1alpha1 SealedSecret", "conf", "spec: {encryptedData: {a: <x|z>}}"),
			web(auto, container("envFrom: [{secretRef: {name: conf}}]"))}, restarts, "as SealedSecret conf changes"},
	})
}
