package ci_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/shorthand"
)

// job is one CI run, by default for a pull request. The keys of settings are the names of the inputs in action.yml.
type job struct {
	*repository
	*service
	settings map[string]string
	// branch is the branch that the job checks out. The default is "merge", which has the change merged into main.
	branch         string
	isFork, isPush bool
}

// outcome has the exit code, the log, and the summary or artifact of a job.
type outcome struct {
	code             int
	log, report, dir string
}

func newJob(t *testing.T, comments ...comment) job {
	t.Helper()
	return job{repository: newRepository(t), service: newService(t, comments...), settings: map[string]string{}}
}

func (j job) with(name, value string) job {
	j.settings = maps.Clone(j.settings)
	j.settings[name] = value
	return j
}

func (j job) sourceProject() int {
	if j.isFork {
		return 2
	}
	return 1
}

func onEachService(t *testing.T, test func(t *testing.T, run func(job) outcome)) {
	t.Helper()
	t.Run("GitHub", func(t *testing.T) { test(t, runAction) })
	t.Run("GitLab", func(t *testing.T) { test(t, runTemplate) })
}

func TestOnlyTheChangeIsJudged(t *testing.T) {
	onEachService(t, func(t *testing.T, run func(job) outcome) {
		j := newJob(t)
		for _, j.branch = range []string{"merge", "change"} {
			result := run(j)
			assert.Zero(t, result.code, result.log)
			assert.Contains(t, result.report, "ConfigMap cart")
			assert.Contains(t, result.report, "Commit "+j.Git("rev-parse", "change"))
			assert.NotContains(t, result.report, "later")
			assert.NotContains(t, result.log, token)
		}
	})
}

func TestAPushIsLintedWhole(t *testing.T) {
	onEachService(t, func(t *testing.T, run func(job) outcome) {
		j := newJob(t)
		j.branch, j.isPush = "main", true
		result := run(j)
		assert.Equal(t, 1, result.code)
		assert.Contains(t, result.log, "Old-Fault")
		assert.Empty(t, j.all())
	})
}

func TestOneCommentIsKeptUpToDate(t *testing.T) {
	onEachService(t, func(t *testing.T, run func(job) outcome) {
		others := append(slices.Repeat([]comment{{"ada", marker + "\nA quote."}}, 150),
			comment{"github-actions[bot]", "Another tool."}, comment{"project_1_bot", "Another tool."})
		j := newJob(t, slices.Clone(others)...)
		own := func(code int) string {
			result, all := run(j), j.all()
			assert.Equal(t, code, result.code, result.log)
			require.Len(t, all, len(others)+1, result.log)
			assert.Equal(t, others, all[:len(others)])
			assert.Equal(t, result.report, all[len(others)].body)
			return result.report
		}
		assert.Contains(t, own(0), "Lint passes")
		j.Commit(map[string]string{"cart.yaml": shorthand.ConfigMap("Basket")})
		assert.Regexp(t, `(?s)Basket.*Lint fails`, own(1))
		j.Commit(map[string]string{"cart.yaml": "kind: ConfigMap\napiVersion: v1\nmetadata: ["})
		assert.Contains(t, own(2), "There is no plan")

		run(j.with("comment-id", "east"))
		assert.Len(t, j.all(), len(others)+2)
	})
}

func TestARefusedCommentFailsNoJob(t *testing.T) {
	onEachService(t, func(t *testing.T, run func(job) outcome) {
		j := newJob(t)
		for _, method := range []string{http.MethodPost, http.MethodGet} {
			j.refuse(method)
			result := run(j)
			assert.Zero(t, result.code, result.log)
			assert.Contains(t, result.log, "plan is only in the job's")
			assert.Contains(t, result.report, "ConfigMap cart")
			assert.Empty(t, j.all())
		}
	})
}

func TestFetchingCanBeLimited(t *testing.T) {
	onEachService(t, func(t *testing.T, run func(job) outcome) {
		var requests atomic.Int32
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			_, _ = w.Write([]byte(shorthand.ConfigMap("remote")))
		}))
		defer site.Close()
		own := newJob(t)
		own.Commit(map[string]string{"web/kustomization.yaml": "resources: [" + site.URL + "/web.yaml]"})
		fork := own
		fork.isFork = true
		for _, j := range []job{own.with("fetch", "false"), own.with("allow-hosts", "127.0.0.1:1"), own.with("allow-hosts", ","), fork} {
			assert.Equal(t, 2, run(j).code)
			assert.Zero(t, requests.Load())
		}
		for _, j := range []job{own, fork.with("allow-hosts", "127.0.0.1:1,\n"+site.Listener.Addr().String())} {
			result := run(j)
			assert.Zero(t, result.code, result.log)
			assert.Contains(t, result.report, "ConfigMap remote")
		}
	})
}

func TestSettings(t *testing.T) {
	onEachService(t, func(t *testing.T, run func(job) outcome) {
		j := newJob(t).with("comment", "false")
		const folder = "my $(echo apps) *"
		j.Commit(map[string]string{folder + "/web.yaml": shorthand.ConfigMap("web")})
		j.Commit(map[string]string{"gate.yml.txt": "{apiVersion: kascade.dev/v1alpha1, kind: Config, plan: {failOn: [create]}}"})

		result := run(j.with("path", folder+"\n").with("plan-args", "--fail-on create"))
		assert.Equal(t, 1, result.code, result.log)
		assert.Contains(t, result.report, "ConfigMap web")
		assert.NotContains(t, result.report, "cart")
		assert.Equal(t, 1, run(j.with("config", "gate.yml.txt")).code)
		assert.Contains(t, run(j.with("lint", "no")).log, "must be true or false")
		result = run(j.with("sha256", strings.Repeat("0", 64)))
		assert.NotZero(t, result.code)
		assert.Contains(t, result.log, "checksum did NOT match")
		assert.NotContains(t, result.report, "cart")
		assert.Empty(t, j.all())
	})
}
