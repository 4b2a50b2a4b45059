package ci_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			ID, If, Run string
			Env         map[string]string
		}
	}
}

var expression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)

// runAction runs the action's scripts as a runner does. It leaves out the steps that use other actions.
func runAction(j job) (result outcome) {
	t, temp := j.t, j.t.TempDir()
	t.Helper()
	definition, values := shipped[action](t, "action.yml"), map[string]string{}
	for name, input := range definition.Inputs {
		values["inputs."+name] = input.Default
	}
	values["inputs.token"] = token
	values["inputs.archive"], values["inputs.sha256"] = archive(t)
	for name, value := range j.settings {
		require.Contains(t, definition.Inputs, name)
		values["inputs."+name] = value
	}
	event := fmt.Sprintf(`{"pull_request": {"number": 7, "head": {"sha": %q, "repo": {"id": %d}}, "base": {"sha": %q, "repo": {"id": 1}}}}`,
		j.Git("rev-parse", "change"), j.sourceProject(), j.Git("rev-parse", "main"))
	if j.isPush {
		event = "{}"
	}
	testfile.Write(t, filepath.Join(temp, "event"), event)
	shell := tools.Command{Path: "bash", Dir: j.checkout(cmp.Or(j.branch, "merge"), "--depth=1")}.WithEnv(
		"RUNNER_TEMP="+temp, "RUNNER_OS=Linux", "RUNNER_ARCH=X64", "GITHUB_ACTION_PATH="+actionFolder(t, values["inputs.archive"] == ""),
		"GITHUB_API_URL="+j.url, "GITHUB_SERVER_URL="+j.url, "GITHUB_REPOSITORY=shop/fleet", "GITHUB_RUN_ID=3", "GITHUB_SHA=abc",
		"GITHUB_EVENT_PATH="+temp+"/event", "GITHUB_OUTPUT="+temp+"/output", "GITHUB_STEP_SUMMARY="+temp+"/summary")
	for _, step := range definition.Runs.Steps {
		isForOtherSource := strings.HasPrefix(step.If, "inputs.archive") && strings.HasPrefix(step.If, "inputs.archive ==") != (values["inputs.archive"] == "")
		if step.Run == "" || isForOtherSource || result.code != 0 && !strings.Contains(step.If, "!cancelled()") {
			continue
		}
		command := shell
		command.Args = []string{"-e", "-o", "pipefail", "-c", step.Run}
		for name, value := range step.Env {
			command = command.WithEnv(name + "=" + values[expression.FindStringSubmatch(value)[1]])
		}
		testfile.Write(t, temp+"/output", "")
		ran := command.Run(t)
		result.code, result.log = cmp.Or(result.code, ran.ExitCode), result.log+ran.Stdout+ran.Stderr
		for line := range strings.Lines(testfile.Read(t, temp, "output")) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			values["steps."+step.ID+".outputs."+name] = value
		}
	}
	result.report = testfile.Read(t, temp, "summary")
	return result
}

// actionFolder returns the folder to use as GITHUB_ACTION_PATH. Unless withSource is set, the folder holds
// only pipelines/ci. That saves time, since the action reads every file there to make its cache key.
func actionFolder(t *testing.T, withSource bool) string {
	t.Helper()
	if withSource {
		return testfile.Root()
	}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(dir, "pipelines", "ci"), os.DirFS(testfile.Root("pipelines", "ci"))))
	return dir
}

func TestActionlintAcceptsTheWorkflowAndTheAction(t *testing.T) {
	r := newRepository(t)
	testfile.Write(t, filepath.Join(r.Dir, "action.yml"), testfile.Read(t, testfile.Root("action.yml")))
	workflow := testfile.Read(t, testfile.Root("pipelines", "ci", "github.yaml"))
	testfile.Write(t, filepath.Join(r.Dir, ".github/workflows/short.yaml"), strings.Replace(workflow, "OWNER/kascade@REF", "./", 1))

	// actionlint does not look into the steps of an action, so they are put into a workflow with the same inputs.
	type object = map[string]any
	definition := shipped[struct {
		Inputs map[string]object
		Runs   struct{ Steps []object }
	}](t, "action.yml")
	for input := range maps.Values(definition.Inputs) {
		input["type"] = "string"
	}
	for _, step := range definition.Runs.Steps {
		assert.NotContains(t, fmt.Sprint(step["run"]), "${{", "a value must reach a script through env")
	}
	steps, err := yaml.Marshal(object{
		"on":   object{"workflow_call": object{"inputs": definition.Inputs}},
		"jobs": object{"action": object{"runs-on": "ubuntu-latest", "steps": definition.Runs.Steps}},
	})
	require.NoError(t, err)
	testfile.Write(t, filepath.Join(r.Dir, ".github/workflows/steps.yaml"), string(steps))
	tools.Actionlint.Command(t).In(r.Dir).MustRun(t)
}

func TestTheActionRefusesACheckoutOfTheTargetBranch(t *testing.T) {
	j := newJob(t)
	j.branch = "main"
	result := runAction(j)
	assert.Equal(t, 2, result.code)
	assert.Contains(t, result.log, "does not hold the pull request's last commit")
	assert.Contains(t, result.report, "There is no plan")
}

func TestTheActionFetchesANamedBase(t *testing.T) {
	j := newJob(t)
	j.Git("branch", "older", j.branching)
	result := runAction(j.with("base", "origin/older"))
	assert.Zero(t, result.code, result.log)
	assert.Contains(t, result.report, "ConfigMap cart")
	// The default base is main, which already has this ConfigMap. Only the named base lacks it.
	assert.Contains(t, result.report, "ConfigMap later")
}

func TestTheActionAnnotates(t *testing.T) {
	j := newJob(t)
	j.Commit(map[string]string{"cart.yaml": shorthand.ConfigMap("Cart")})
	assert.Contains(t, runAction(j).log, "::error file=cart.yaml,line=1,")
}

func TestTheActionBuildsItself(t *testing.T) {
	result := runAction(newJob(t).with("archive", ""))
	assert.Zero(t, result.code, result.log)
	assert.Contains(t, result.report, "ConfigMap cart")
}
