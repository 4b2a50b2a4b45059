package config

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/exclude"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/lint"
	"github.com/kascade/kascade/internal/namecheck"
	"github.com/kascade/kascade/internal/plan/effect"
)

func (c *Config) validate(p *krm.Problems) {
	if c.APIVersion != APIVersion {
		p.Addf("apiVersion", "the value is missing or not supported; write apiVersion: %s", APIVersion)
	}
	if c.Kind != Kind {
		p.Addf("kind", "the value is missing or not supported; write kind: %s", Kind)
	}
	c.check(p, "")
	checkEach(p, "repositories", c.Repositories, checkURL)
	c.checkClusters(p)
	c.checkRoots(p)
	c.checkGate(p)
}

func checkEach(p *krm.Problems, key string, items []string, check func(string) error) {
	for i, item := range items {
		if err := check(item); err != nil {
			p.Addf(fmt.Sprintf("%s[%d]", key, i), "%v", err)
		}
	}
}

func (s ClusterSettings) check(p *krm.Problems, prefix string) {
	if _, err := apiserver.ParseVersion(s.KubernetesVersion); err != nil {
		p.Addf(prefix+"kubernetesVersion", "%v", err)
	}
	checkEach(p, prefix+"crds", s.CRDs, checkPath)
}

func (w World) checkClusters(p *krm.Problems) {
	names := map[string]bool{}
	for i, cluster := range w.Clusters {
		prefix := fmt.Sprintf("clusters[%d].", i)
		if cluster.Name == "" {
			p.Addf(prefix+"name", "the cluster has no name; give it one")
		} else if names[cluster.Name] {
			p.Addf(prefix+"name", "the cluster %q is declared twice; merge the two entries", cluster.Name)
		}
		names[cluster.Name] = true
		cluster.check(p, prefix)
	}
}

func (w World) checkRoots(p *krm.Problems) {
	seen := map[[4]string]bool{}
	for i, root := range w.Roots {
		prefix := fmt.Sprintf("roots[%d].", i)
		key := [4]string{path.Clean(root.Path), root.Cluster, root.Namespace, root.Helm.ReleaseName}
		if err := checkPath(root.Path); err != nil {
			p.Addf(prefix+"path", "%v", err)
			continue
		}
		if seen[key] {
			p.Addf(prefix+"path", "the root is declared twice; remove one, or give it another cluster, namespace or releaseName")
		}
		seen[key] = true
		if err := namecheck.Namespace(root.Namespace); err != nil {
			p.Addf(prefix+"namespace", "%v", err)
		}
		checkEach(p, prefix+"helm.valueFiles", root.Helm.ValueFiles, func(file string) error {
			if file == "" || path.IsAbs(file) {
				return checkPath(file)
			}
			return checkPath(path.Join(root.Path, file))
		})
	}
}

func (g Gate) checkGate(p *krm.Problems) {
	checkEach(p, "exclude", g.Exclude, exclude.CheckPattern)
	checkEach(p, "lint.enable", g.Lint.Enable, lint.CheckRuleID)
	checkEach(p, "lint.disable", g.Lint.Disable, lint.CheckRuleID)
	checkEach(p, "plan.failOn", g.Plan.FailOn, func(name string) error {
		_, err := effect.ParseFailOn([]string{name})
		return err
	})
	if g.Plan.FailOn != nil && len(g.Plan.FailOn) == 0 {
		p.Addf("plan.failOn", `the list is empty; give effects, or "none"`)
	}
	if g.Plan.MaxRestarts != nil && *g.Plan.MaxRestarts < 0 {
		p.Addf("plan.maxRestarts", "the number is negative; give a number of pods, or leave it out for no limit")
	}
}

func checkPath(name string) error {
	switch {
	case name == "":
		return diag.Errorf("the path is missing; give one from the top of the repository")
	case !filepath.IsLocal(name):
		return diag.Errorf("%q leads outside the repository, where nothing may be read; give a relative path inside it", name)
	}
	return nil
}

func checkURL(url string) error {
	if !strings.ContainsAny(url, ":/") {
		return diag.Errorf("%q is not the URL of a repository; write it as your Applications or GitRepositories do", url)
	}
	return nil
}
