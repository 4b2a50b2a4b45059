package sdk

import (
	"cmp"
	"os"
	"runtime/debug"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/program"
)

// Main runs a program that serves the given functions. Call it as the whole of your main function. It does not return.
//
// Started with no arguments, as kpt and kustomize start it, the program reads a ResourceList and writes one. If it has
// several functions, the kind of the config chooses among them. If the config is missing or is a ConfigMap, the
// function with the program's own name runs. The program also has these commands:
//
//	fn NAME                        run that function, whatever the config's kind
//	explain [NAME]                 print a manual, or list the functions
//	install kustomize-plugins DIR  install as plugins, which is how Argo CD can run the functions
//	version                        print the version of the program's module
//
// The exit code is 1 if a function reports an error, and 2 for a wrong config or input that cannot be read.
// Main panics if it has no function, or two with one kind.
func Main(functions ...*Function) {
	must("Main", krm.CheckDistinct(functions))
	version := ""
	if build, found := debug.ReadBuildInfo(); found {
		version = build.Main.Version
	}
	program.Main(program.Program{
		Name:      program.NameOf(os.Args[0]),
		Version:   cmp.Or(version, "(devel)"),
		Short:     "KRM functions for kpt and kustomize",
		Functions: functions,
	}.Run)
}
