package reach_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/chance"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// monorepo is a random repository of kustomizations and kpt packages, as file names and texts.
// Its names come from short lists, so that units often define and name the same objects.
type monorepo struct {
	*rand.Rand
	files map[string]string
	apps  []string
}

const linkTo = "link to "

func (r *monorepo) name() string { return chance.Pick(r.Rand, "cart", "web", "db") }

func (r *monorepo) object(name string) string {
	head := func(apiVersion, kind string) string {
		return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n", apiVersion, kind, name)
	}
	// [monorepo.change] turns the value v1 into v2. Some selectors, ports and keys start as v2, so that such a change can
	// create a match between two objects as well as break one.
	version := func() string { return chance.Pick(r.Rand, "v1", "v1", "v2") }
	selector := "{app: " + version() + "}"
	workload := head("apps/v1", "Deployment") + `spec:
  selector: {matchLabels: {tier: a}}
  template:
    metadata: {labels: {tier: a, app: ` + version() + `}}
    spec:
      containers:
      - {name: main, image: "main:v1", ports: [{containerPort: 80, name: ` + version() + `}], envFrom: [{configMapRef: {name: ` + r.name() + `}}]}
      volumes: [{name: login, secret: {secretName: ` + r.name() + `, items: [{path: key, key: ` + version() + `}]}}]
`
	return chance.Pick(r.Rand, workload, workload, workload, workload,
		head("v1", "ConfigMap")+"data: {mode: v1}\n",
		head("v1", "ConfigMap")+"data: {mode: v1}\n",
		head("v1", "PersistentVolumeClaim")+"spec: {storageClassName: "+r.name()+", resources: {requests: {storage: 1Gi}}}\n",
		head("storage.k8s.io/v1", "StorageClass")+"provisioner: example.com/disk\n",
		head("example.com/v1", "Widget")+"spec: {size: v1}\n",
		head("argoproj.io/v1alpha1", "Rollout")+"spec: {replicas: 4, workloadRef: {apiVersion: apps/v1, kind: Deployment, name: "+r.name()+"}}\n",
		head("v1", "Service")+"spec: {selector: "+selector+", ports: [{port: 80, name: "+version()+"}]}\n",
		head("v1", "Service")+"spec: {selector: {tier: a}, ports: [{port: 80, targetPort: "+version()+"}]}\n",
		head("networking.k8s.io/v1", "Ingress")+"spec: {defaultBackend: {service: {name: "+r.name()+", port: {name: "+version()+"}}}}\n",
		head("networking.k8s.io/v1", "NetworkPolicy")+"spec: {podSelector: {matchLabels: "+selector+"}}\n",
		head("policy/v1", "PodDisruptionBudget")+"spec: {minAvailable: 1, selector: {matchLabels: "+selector+"}}\n",
		head("autoscaling/v2", "HorizontalPodAutoscaler")+"spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: "+r.name()+"}}\n",
		head("external-secrets.io/v1", "ExternalSecret")+"spec: {target: {name: "+r.name()+"}, data: [{secretKey: "+version()+"}]}\n",
	)
}

const widgetDefinition = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    schema: {openAPIV3Schema: {properties: {spec: {properties: {size: {x-kubernetes-validations: [{rule: self == oldSelf}]}}}}}}
`

func newMonorepo(seed uint64) *monorepo {
	r := &monorepo{Rand: rand.New(rand.NewPCG(seed, 0)), files: map[string]string{
		"base/kustomization.yaml":  "resources: [objects.yaml]\n",
		"crds/kustomization.yaml":  "resources: [widgets.yaml]\n",
		"crds/widgets.yaml":        widgetDefinition,
		"extra/kustomization.yaml": "kind: Component\ncommonAnnotations: {extra: v1}\n",
		"shared/settings.env":      "MODE=v1\n",
		"package/Kptfile":          "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: package}\n",
	}}
	r.files["base/objects.yaml"], r.files["package/objects.yaml"] = r.object("base-"+r.name()), r.object(r.name())
	for range 5 {
		r.addApp()
	}
	return r
}

func (r *monorepo) addApp() {
	dir := fmt.Sprintf("apps/app-%d", len(r.apps))
	r.apps = append(r.apps, dir)
	r.files[dir+"/objects.yaml"] = r.object("cart") + "---\n" + r.object(chance.Pick(r.Rand, "web", "db"))
	text := "resources: [objects.yaml" + chance.Pick(r.Rand, "", ", ../../base") + "]\n" + chance.Pick(r.Rand, "", "namespace: shop\n", "namespace: shop\n", "namespace: bank\n")
	for _, feature := range []string{
		"namePrefix: p-\n",
		"components: [../../extra]\n",
		"configMapGenerator: [{name: settings, envs: [settings.env]}]\n",
		chance.Pick(r.Rand,
			`patches: [{target: {kind: Deployment}, patch: "{kind: Deployment, metadata: {name: any}, $patch: delete}"}]`+"\n",
			`patches: [{target: {name: cart}, patch: "- {op: replace, path: /metadata/name, value: search}"}]`+"\n"),
		"transformers: [labels.yaml]\n",
	} {
		if r.IntN(5) == 0 {
			text += feature
		}
	}
	r.files[dir+"/kustomization.yaml"] = text
	r.files[dir+"/settings.env"] = chance.Pick(r.Rand, "MODE=v1\n", linkTo+"../../shared/settings.env")
	r.files[dir+"/labels.yaml"] = "apiVersion: fn.kascade.dev/v1alpha1\nkind: LabelPropagator\nmetadata: {name: labels}\nspec: {labels: {team: v1}}\n"
}

// change makes one random edit of the sort that a pull request does.
func (r *monorepo) change() {
	from, to := chance.Pick(r.Rand, r.apps...), chance.Pick(r.Rand, r.apps...)
	switch r.IntN(10) {
	case 0:
		r.addApp()
	case 1:
		r.moveFolder(from, chance.Pick(r.Rand, "", from+"-renamed"))
	case 2, 3:
		// One object goes to another unit, under a name that is free there.
		if stays, leaves, found := strings.Cut(r.files[from+"/objects.yaml"], "---\n"); found && from != to && r.files[to+"/objects.yaml"] != "" {
			first, _, _ := strings.Cut(r.files[to+"/objects.yaml"], "---\n")
			r.files[from+"/objects.yaml"], r.files[to+"/objects.yaml"] = stays, first+"---\n"+leaves
		}
	default:
		name := chance.Pick(r.Rand, slices.Sorted(maps.Keys(r.files))...)
		if r.IntN(2) == 0 && r.files[from+"/objects.yaml"] != "" {
			name = from + "/objects.yaml"
		}
		r.files[name] = strings.NewReplacer(":v1", ":v2", ": v1}", ": v2}", "=v1", "=v2", "1Gi", "2Gi", "namespace: bank", "namespace: shop").Replace(r.files[name])
	}
}

// moveFolder renames a folder, or deletes it if to is "".
func (r *monorepo) moveFolder(from, to string) {
	for _, name := range slices.Sorted(maps.Keys(r.files)) {
		if path.Dir(name) != from {
			continue
		}
		if to != "" {
			r.files[path.Join(to, path.Base(name))] = r.files[name]
		}
		delete(r.files, name)
	}
}

func (r *monorepo) write(t *testing.T, dir string) {
	t.Helper()
	for name, text := range r.files {
		file := filepath.Join(dir, name)
		if target, isLink := strings.CutPrefix(text, linkTo); isLink {
			require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
			require.NoError(t, os.Symlink(target, file))
		} else {
			testfile.Write(t, file, text)
		}
	}
}
