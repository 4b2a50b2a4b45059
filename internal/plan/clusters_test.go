package plan_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/syncpolicy"
)

func TestObjectsAreMatchedWithinTheirCluster(t *testing.T) {
	east := func(objects ...*manifest.Object) plan.Unit { return on("east", owned("a", flux, objects...)) }
	west := func(objects ...*manifest.Object) plan.Unit { return on("west", owned("b", flux, objects...)) }
	t.Run("a move to another cluster", func(t *testing.T) {
		expectPlan(t, tree(east(disk("")), west()), tree(east(), west(disk(""))), []string{"delete disk on east [data-loss]", "create disk on west"})
	})
	t.Run("an owner gets another destination", func(t *testing.T) {
		expectPlan(t, tree(east(disk(""))), tree(on("west", east(disk("")))), []string{"update disk on east orphaned", "create disk on west"}, "another cluster")
	})
	t.Run("a cluster gains a name", func(t *testing.T) {
		expectPlan(t, tree(on("", east(web("a")))), tree(east(web("b"))), []string{"restart web on east"})
	})
	t.Run("a unit's namespace", func(t *testing.T) {
		before, after := east(web("a")), east(web("b"))
		before.Namespace, after.Namespace = "shop", "shop"
		assert.Equal(t, "shop", expectPlan(t, tree(before), tree(after), []string{"restart web on east"}).Changes[0].ID.Namespace)
	})
	t.Run("a class counts only in its own cluster", func(t *testing.T) {
		class := parsed("storage.k8s.io/v1 StorageClass", "fixed", "", "")
		sized := func(size string) *manifest.Object {
			return parsed(claim, "disk", "", "storageClassName: fixed, resources: {requests: {storage: "+size+"}}")
		}
		classes := on("east", owned("classes", flux, class))
		expectPlan(t, tree(classes, east(sized("1Gi")), west(sized("1Gi"))), tree(classes, east(sized("2Gi")), west(sized("2Gi"))),
			[]string{"rejected disk on east", "update disk on west"})
	})
	t.Run("two entry points with no name", func(t *testing.T) {
		under := func(root string, unit plan.Unit) plan.Unit {
			unit.Root = root
			return unit
		}
		a, b := under("one", owned("a", flux)), under("two", owned("b", flux))
		expectPlan(t, tree(under("one", owned("a", flux, disk(""))), b), tree(a, under("two", owned("b", flux, disk("")))),
			[]string{"delete disk [data-loss]", "create disk"})
	})
	t.Run("two entry points with the same stand-in", func(t *testing.T) {
		both := func(image string) plan.Side {
			staging, production := on("stand-in-cluster", owned("a", flux, web(image))), on("stand-in-cluster", owned("b", flux, web(image)))
			staging.Root, production.Root = "staging", "production"
			return tree(staging, production)
		}
		assert.Len(t, plan.Compare(both("a"), both("b"), "").Changes, 2)
	})
}

func TestTheStandInsOfTwoEntryPointsShareNothing(t *testing.T) {
	both := func(side shorthand.Side, staging, production string) plan.Side {
		under := func(root, text string) plan.Unit {
			unit := on("stand-in-cluster", owned(root, flux, sideOf(t, text, side).Units[0].Objects...))
			unit.Root, unit.Namespace = root, "shop"
			return unit
		}
		return tree(under("staging", staging), under("production", production))
	}
	expect := func(staging, production string, want ...string) {
		t.Helper()
		expectPlan(t, both(shorthand.Before, staging, production), both(shorthand.After, staging, production), want)
	}
	config, reader := object("v1 ConfigMap", "conf", "data: {a: b}"), mounting(deployment, "web", "{configMap: {name: conf}}")
	expect(removed(config)+reader, config+reader, "delete conf on stand-in-cluster [outage]")
	expect(webWithContainer("<|"+privileged+">"), namespaceAt("baseline"), "restart a on stand-in-cluster [privilege]")

	retains := object("storage.k8s.io/v1 StorageClass", "fast", "reclaimPolicy: Retain")
	expect(removed(object(claim, "disk", "spec: {storageClassName: fast}")), retains, "delete disk on stand-in-cluster [data-loss]")

	reloads := mounting(deployment, "web, annotations: {reloader.stakater.com/auto: 'true', configmap.reloader.stakater.com/reload: conf}", "")
	expect(object("v1 ConfigMap", "conf", "data: {a: <b|c>}"), reloads, "update conf on stand-in-cluster")

	chart := added(object("helm.cattle.io/v1 HelmChart", "chart", "spec: {targetNamespace: shop}"))
	expect(removed(config)+reader, chart, "delete conf on stand-in-cluster [outage]", "create chart on stand-in-cluster")

	etcd := object(statefulSet, "etcd, namespace: shop-c", "spec: {"+newPods+"}")
	expect(hosted("release: {image: <a|b>}"), etcd, "restart c on stand-in-cluster", "restart etcd on stand-in-cluster")
}

func TestARenamedEntryPointKeepsItsStandIn(t *testing.T) {
	class := object("storage.k8s.io/v1 StorageClass", "fast", "reclaimPolicy: Retain")
	side := func(at shorthand.Side, root string) plan.Side {
		unit := on("stand-in-cluster", owned("a", flux, sideOf(t, class+removed(object(claim, "disk", "spec: {storageClassName: fast}")), at).Units[0].Objects...))
		unit.Root = root
		return tree(unit)
	}
	expectPlan(t, side(shorthand.Before, "prod"), side(shorthand.After, "production"), []string{"delete disk on stand-in-cluster"}, "its data stays")
}

func TestAnObjectMovesBetweenOwners(t *testing.T) {
	keeps := with(flux, func(p *syncpolicy.Policy) { p.Prunes = false })
	move := func(t *testing.T, old syncpolicy.Policy, image string, want []string, notes ...string) {
		t.Helper()
		expectPlan(t, tree(owned("a", old, web("a"), disk("")), owned("b", flux)), tree(owned("a", old), owned("b", flux, web(image), disk(""))), want, notes...)
	}
	move(t, flux, "a", []string{"update web [outage]", "update disk [data-loss]"}, "from Kustomization a to Kustomization b")
	move(t, keeps, "a", nil)
	move(t, keeps, "b", []string{"restart web"})
}

func TestTwoOwnersOfOneObject(t *testing.T) {
	both := func(objects ...*manifest.Object) plan.Side {
		return tree(owned("a", flux, objects...), owned("b", argoCD, objects...))
	}
	expectPlan(t, both(disk("")), tree(), []string{"delete a", "delete b", "delete disk [data-loss]"})
	expectPlan(t, both(disk("")), tree(owned("b", argoCD, disk(""))), []string{"delete a", "delete disk [data-loss]"}, "Application b deploys it too")
	expectPlan(t, both(web("a")), tree(owned("b", argoCD, web("a"))), []string{"delete a", "delete web [outage]"}, "Application b deploys it too")
	expectPlan(t, both(web("a")), both(web("b")), []string{"restart web"})
	expectPlan(t, both(), both(settings("a")), []string{"create config"})
	expectPlan(t, both(), tree(owned("a", flux, settings("a")), owned("b", argoCD, settings("b"))), []string{"create config", "create config"})
}

func TestAnOwnerThatHoldsAnEditBackDoesNotHideOneThatAppliesIt(t *testing.T) {
	ignores := func(p *syncpolicy.Policy) {
		p.Ignored = []syncpolicy.IgnoreRule{{Kind: "*", JSONPointers: []string{"/data"}}}
	}
	for name, holds := range map[string]syncpolicy.Policy{
		"suspended":        with(flux, func(p *syncpolicy.Policy) { p.Suspended = true }),
		"synced by hand":   with(argoCD, func(p *syncpolicy.Policy) { p.Manual = true }),
		"starts no sync":   with(argoCD, ignores),
		"never written to": with(with(argoCD, ignores), func(p *syncpolicy.Policy) { p.RespectsIgnored = true }),
	} {
		t.Run(name, func(t *testing.T) {
			for _, owners := range [][2]syncpolicy.Policy{{holds, flux}, {flux, holds}} {
				both := func(value string) plan.Side {
					return tree(owned("a", owners[0], settings(value)), owned("b", owners[1], settings(value)))
				}
				assert.NotContains(t, remarksOf(expectPlan(t, both("old"), both("new"), []string{"update config"})), "this waits")
			}
		})
	}
}

func TestTwoOwnersThatWriteDifferentSecretDataAreBothShown(t *testing.T) {
	both := func(at shorthand.Side, second string) plan.Side {
		secret := func(value string) *manifest.Object {
			return sideOf(t, object(secretType, "login", "stringData: {a: <old|"+value+">}"), at).Units[0].Objects[0]
		}
		return tree(owned("a", flux, secret("one")), owned("b", flux, secret(second)))
	}
	expectPlan(t, both(shorthand.Before, "one"), both(shorthand.After, "one"), []string{"update login"})
	expectPlan(t, both(shorthand.Before, "two"), both(shorthand.After, "two"), []string{"update login", "update login"})
}

func TestAFolderThatStaysDoesNotHideADeletion(t *testing.T) {
	folder := plan.Unit{Name: "apps/a", Root: "apps/a", Objects: []*manifest.Object{disk("")}}
	expectPlan(t, tree(owned("a", flux, disk(""))), tree(folder), []string{"delete a", deleted, "create disk"})
}

func settings(value string) *manifest.Object {
	config := parsed("v1 ConfigMap", "config", "", "")
	config.Replace(config.Node().With("data", manifest.NewMap(manifest.Entry{Key: "a", Value: manifest.NewString(value)})))
	return config
}

// fleet returns a side with one Application for each cluster. The image is also the Application's tag and the data of a
// ConfigMap, so that all three change together.
func fleet(clusters int, image string) plan.Side {
	objects := []*manifest.Object{web(image), settings(image), parsed(job, "reader", "", "template: {spec: {volumes: [{configMap: {name: config}}]}}")}
	units := make([]plan.Unit, clusters)
	for i := range units {
		name := fmt.Sprint("c", i)
		units[i] = on(name, owned(name, argoCD, objects...))
		units[i].Owner = parsed(ownerTypes[syncpolicy.ArgoCD], name, "", "source: {tag: "+image+"}")
	}
	return tree(units...)
}

func TestOwnersWithTheSameEditAreOneCause(t *testing.T) {
	p := plan.Compare(fleet(40, "a"), fleet(40, "b"), "")
	require.Len(t, p.Groups, 1)
	assert.Equal(t, "Application c0 and 39 more: spec.source.tag changed", p.Groups[0].Cause.String())
	assert.Len(t, p.Changes, 120)
	entries := plan.Entries(p.Groups[0].Batches[0].Changes)
	require.Len(t, entries, 1)
	assert.Len(t, entries[0], 40)
	assert.Equal(t, "Application c1: spec.source.tag changed", entries[0][1].Cause.String())
}

func TestOwnersWhoseEditsAreHiddenAreSeparateCauses(t *testing.T) {
	side := func(tag string) plan.Side {
		release := func(name string) plan.Unit {
			unit := on(name, owned(name, helm, web(tag)))
			unit.Owner = parsed(ownerTypes[syncpolicy.FluxHelm], name, "", "values: {extra: ["+nestedSecret(name+tag)+"]}")
			return unit
		}
		return tree(release("east"), release("west"))
	}
	assert.Len(t, plan.Compare(side("a"), side("b"), "").Groups, 2)
}

func TestAnOwnersValuesAreACause(t *testing.T) {
	side := func(tag string) plan.Side {
		release := owned("a", helm, web(tag))
		release.Owner = parsed(ownerTypes[syncpolicy.FluxHelm], "a", "", "valuesFrom: [{kind: ConfigMap, name: config}]")
		return tree(release, owned("b", flux, settings(tag)))
	}
	changes := expectPlan(t, side("a"), side("b"), []string{"restart web", "update config"}).Changes
	assert.Equal(t, "ConfigMap config: data.a changed", changes[0].Cause.String())
	assert.Empty(t, changes[1].Remarks())
}

func TestAnOwnersIntervalIsNoCause(t *testing.T) {
	side := func(value string) plan.Side {
		unit := owned("a", flux, web(value))
		unit.Owner = parsed(ownerTypes[syncpolicy.Flux], "a", "", "interval: "+value)
		return tree(unit)
	}
	assert.Nil(t, expectPlan(t, side("1m"), side("2m"), []string{"restart web", "update a"}).Changes[0].Cause)
}

func BenchmarkFleet(b *testing.B) {
	for _, clusters := range []int{2_000, 20_000} {
		b.Run(fmt.Sprint(clusters), func(b *testing.B) {
			before, after := fleet(clusters, "a"), fleet(clusters, "b")
			for b.Loop() {
				plan.Compare(before, after, "")
			}
		})
	}
}
