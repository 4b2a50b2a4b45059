package ci_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

type gitLabJob struct {
	Script    []string
	Rules     []struct{ If string }
	Artifacts struct {
		Paths   []string
		Reports struct{ JUnit string }
	}
}

func template(t *testing.T) gitLabJob {
	t.Helper()
	return shipped[map[string]gitLabJob](t, "pipelines", "ci", "gitlab-template.yaml")["kascade"]
}

// runTemplate runs the template's script as a runner does.
func runTemplate(j job) outcome {
	t, definition := j.t, template(j.t)
	t.Helper()
	url, checksum := archive(t)
	branch := cmp.Or(j.branch, "merge")
	shell := tools.Command{Path: "bash", Args: []string{"-e", "-o", "pipefail", "-c", strings.Join(definition.Script, "\n")}, Dir: j.checkout(branch)}.WithEnv(
		"TMPDIR="+t.TempDir(), "KASCADE_ARCHIVE="+url, "KASCADE_SHA256="+checksum, "KASCADE_GITLAB_TOKEN="+token,
		"CI_API_V4_URL="+j.url, "CI_JOB_URL="+j.url+"/jobs/3", "CI_COMMIT_SHA="+j.Git("rev-parse", branch))
	if !j.isPush {
		shell = shell.WithEnv("CI_MERGE_REQUEST_IID=7", "CI_MERGE_REQUEST_PROJECT_ID=1", "CI_MERGE_REQUEST_DIFF_BASE_SHA="+j.branching,
			fmt.Sprint("CI_MERGE_REQUEST_SOURCE_PROJECT_ID=", j.sourceProject()))
	}
	if branch == "merge" {
		shell = shell.WithEnv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA="+j.Git("rev-parse", "main"), "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA="+j.Git("rev-parse", "change"))
	}
	for name, value := range j.settings {
		shell = shell.WithEnv("KASCADE_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_")) + "=" + value)
	}
	ran := shell.Run(t)
	report := testfile.ReadOptional(t, shell.Dir, definition.Artifacts.Paths[0]) // There is no report if the job could not install kascade.
	return outcome{code: ran.ExitCode, log: ran.Stdout + ran.Stderr, report: report, dir: shell.Dir}
}

func TestTheTemplateGatesMergeRequests(t *testing.T) {
	assert.Equal(t, `$CI_PIPELINE_SOURCE == "merge_request_event"`, template(t).Rules[0].If)
	short := shipped[struct {
		Include  struct{ File string }
		Workflow struct{ Rules []struct{ If string } }
	}](t, "pipelines", "ci", "gitlab.yaml")
	assert.FileExists(t, testfile.Root(short.Include.File))
	assert.Equal(t, "$CI_MERGE_REQUEST_IID", short.Workflow.Rules[0].If)

	j := newJob(t)
	j.Commit(map[string]string{"cart.yaml": shorthand.ConfigMap("Cart")})
	result := runTemplate(j)
	assert.Equal(t, 1, result.code)
	assert.Contains(t, result.log, "cart.yaml:1:56: error:")
	assert.Contains(t, testfile.Read(t, result.dir, template(t).Artifacts.Reports.JUnit), `failures="1"`)
}

func TestTheTemplateRefusesACommittedCache(t *testing.T) {
	for _, file := range []string{".kascade-cache/v1/refs/entry.json", ".kascade-cache", ".Kascade-Cache/entry"} {
		j := newJob(t)
		j.Commit(map[string]string{file: "{}"})
		result := runTemplate(j)
		assert.Equal(t, 2, result.code)
		assert.Contains(t, result.log, ".kascade-cache is committed")
		assert.NoDirExists(t, filepath.Join(result.dir, ".kascade-cache"))
	}
}

// The template builds kascade from this checkout's last commit, so the test does not see uncommitted edits.
func TestTheTemplateBuildsFromSource(t *testing.T) {
	result := runTemplate(newJob(t).with("archive", "").with("source", "file://"+testfile.Root()).with("ref", "HEAD"))
	assert.Zero(t, result.code, result.log)
	assert.Contains(t, result.report, "ConfigMap cart")
	assert.NotContains(t, result.report, "kascade-cache")
}
