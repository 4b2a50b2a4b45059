package script

import (
	"strings"
	"testing"
)

// Each script is edited by replacing v1 with v2.
func TestWhichEditsChangeWhatAScriptDeploys(t *testing.T) {
	const upgrade = "\nhelm upgrade web chart "
	for script, want := range map[string]bool{
		upgrade + "--set sha=$(git rev-parse HEAD | cut -c1-7) \\\r\n --set tag=v1": true,
		upgrade + "-n ${{ a || b }}\n  --set tag=v1":                                true,
		upgrade + "--version v1":                                                    true,
		upgrade + "-f v1.yaml":                                                      true,
		upgrade + `--set "note=a # v1"`:                                             true,
		"helm -n ${{ env.NS }} --debug secrets upgrade web v1":                      true,
		"kubectl patch deploy web -p '{\n\"a\": \"v1\"\n}'":                         true,
		"TAG=v1" + upgrade + "--set tag=$TAG":                                       true,
		"export TAG=v1\nIMAGE=web:${TAG}" + upgrade + "--set image=$IMAGE":          true,
		"TAG ?= v1" + upgrade + "--set tag=$(TAG)":                                  true,
		"env:\n  TAG: v1" + upgrade + "--set tag=${{ env.TAG }}":                    true,
		`echo "TAG=v1" >> $GITHUB_ENV` + upgrade + "--set tag=$TAG":                 true,
		"case $1 in\nprod) TAG=v1;;\nesac" + upgrade + "--set tag=$TAG":             true,
		"for TAG in v1; do" + upgrade + "--set tag=$TAG":                            true,
		"args=(--set tag=v1)" + upgrade + "${args[*]}":                              true,
		"args+=(\n  -f $(pwd)/a.yaml\n  tag=v1\n)" + upgrade + `"${args[@]}"`:       true,
		"helm template web chart --set tag=v1 | kubectl apply -f -":                 true,
		"helm template web chart --set tag=v1 > /deploy/out.yaml":                   true,
		"out=$(helm template web v1)\necho \"$out\" | kubectl apply -f -":           true,
		"helm template web v1 | kapp deploy -a web -f -":                            true,
		"helm template web v1 | tee out.yaml":                                       true,
		"helm template web chart --set tag=v1 > out.yaml":                           true,
		"kubectl apply -f <(helm template web chart --set tag=v1)":                  true,
		`echo "kubectl scale deploy/v1 --replicas=2" | sh`:                          true,
		`echo "$(kubectl scale deploy/v1 --replicas=2)"`:                            true,
		"echo start && kubectl set image deploy/web web=v1":                         true,

		upgrade + "# v1":                                                 false,
		"WAIT=v1" + upgrade + "--timeout $WAIT":                          false,
		"OTHER=v1" + upgrade + "--set tag=$TAG":                          false,
		"docker build --build-arg TAG=v1 ." + upgrade + "--set tag=$TAG": false,
		`echo "To scale; run: kubectl scale deploy/v1 --replicas=2" >&2`: false,
		"- name: helm upgrade to v1":                                     false,
		"helm template web chart --set tag=v1":                           false,
		"helm template web chart --set tag=v1 > /dev/null 2>&1 || exit":  false,
		"helm template web v1 | kubeconform":                             false,
		"if ! out=$(helm template web v1); then exit 1; fi":              false,
		"helm plugin install diff --version v1":                          false,
	} {
		if got := DeployingLines(script) != DeployingLines(strings.ReplaceAll(script, "v1", "v2")); got != want {
			t.Errorf("changed = %t, want %t, for:\n%s", got, want, script)
		}
	}
}
