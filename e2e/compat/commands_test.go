package compat_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/scenario"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

var (
	// listed captures the name on each line of a list of commands, functions or rules.
	listed = regexp.MustCompile(`(?m)^  ([a-z][a-z0-9-]*) `)
	// commandList matches the part of a help text that lists subcommands.
	commandList = regexp.MustCompile(`(?s)Available Commands:\n.*?\n\n`)
	// flagLine captures a flag's shorthand, name, placeholder and default from a line of a help text.
	flagLine = regexp.MustCompile(`(?m)^  (?:(-\w),|   ) (--[\w-]+)( \S+)?  .*?(?:\(default (.*)\))?$`)
)

func TestCommandsAndFlags(t *testing.T) {
	t.Parallel()
	assertKept(t, "flags.txt", flagsOf(t))
}

// flagsOf reads the help of a command and of its subcommands, and returns lines that describe each command and flag.
func flagsOf(t *testing.T, path ...string) []string {
	t.Helper()
	help := kascade(t, slices.Concat(path, []string{"--help"})...).MustRun(t).Stdout
	command := strings.Join(slices.Concat([]string{"kascade"}, path), " ")
	facts := []string{command}
	for _, match := range flagLine.FindAllStringSubmatch(help, -1) {
		shorthand, name, placeholder, byDefault := match[1], command+" "+match[2], match[3], match[4]
		facts = append(facts, fmt.Sprintf("%s: takes a value: %t; default: %s.", name, placeholder != "", byDefault))
		if shorthand != "" {
			facts = append(facts, name+": is also "+shorthand)
		}
	}
	for _, match := range listed.FindAllStringSubmatch(commandList.FindString(help), -1) {
		facts = append(facts, flagsOf(t, slices.Concat(path, match[1:])...)...)
	}
	return facts
}

func TestFunctionNamesAndRuleIDs(t *testing.T) {
	t.Parallel()
	var facts []string
	for _, match := range listed.FindAllStringSubmatch(kascade(t, "explain").MustRun(t).Stdout, -1) {
		facts = append(facts, match[1])
	}
	assertKept(t, "functions-and-rules.txt", facts)
}

// TestExitCodes runs each line of the file "commands" in testdata/inputs.txtar, each in a new copy of that archive.
func TestExitCodes(t *testing.T) {
	t.Parallel()
	var facts []string
	for line := range strings.Lines(testfile.Read(t, scenario.Unpack(t, inputs), "commands")) {
		line = strings.TrimSpace(line)
		facts = append(facts, fmt.Sprintf("%s: exits with %d", line, run(t, line).ExitCode))
	}
	require.NotEmpty(t, facts)
	assertKept(t, "exit-codes.txt", facts)
}

const inputs = "testdata/inputs.txtar"

// run runs kascade in a new copy of testdata/inputs.txtar. line holds the arguments, and may end in " < FILE"
// to give a file as standard input.
func run(t *testing.T, line string) tools.Result {
	t.Helper()
	dir := scenario.Unpack(t, inputs)
	args, stdin, hasStdin := strings.Cut(line, " < ")
	command := kascade(t, strings.Fields(args)...).In(dir)
	if hasStdin {
		command = command.WithStdin(testfile.Read(t, dir, stdin))
	}
	return command.Run(t)
}
