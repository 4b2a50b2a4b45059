package program

import (
	"cmp"
	"io"
	"os"
	"path"
	"slices"
	"strings"
)

// NameOf returns the name of the program at a path, without an .exe in any letter case. It splits the path at
// backslashes on every system, since a Kptfile that was written on Windows may be rendered elsewhere.
func NameOf(file string) string {
	name := path.Base(strings.ReplaceAll(file, `\`, "/"))
	if extension := path.Ext(name); strings.EqualFold(extension, ".exe") {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// implyCommand returns the arguments for cobra. kpt and kustomize start a function with no arguments. The command is
// then inferred from the name that the program was started under, from [Program.FunctionVariable], or from the fact
// that input is piped.
func (p Program) implyCommand(args []string, stdin io.Reader) []string {
	name, rest := NameOf(args[0]), args[1:]
	if _, err := p.Functions.OfKind(name); err == nil {
		return append([]string{kustomizePluginCommand, name}, rest...)
	}
	// A program may be named after one of its functions, and must still run the others.
	if _, err := p.Functions.Named(name); err != nil || name == p.Name {
		name = ""
	}
	if name != "" && slices.Equal(rest, []string{"fn"}) {
		return []string{"fn", name}
	}
	if function := cmp.Or(name, p.defaultFunction()); function != "" && (len(rest) == 0 || rest[0] == "--help" || rest[0] == "-h") {
		return append([]string{"fn", function}, rest...)
	}
	if len(rest) == 0 && isPiped(stdin) {
		return []string{"fn"}
	}
	// --version is turned into the version command, because cobra needs a text/template to print the version in our
	// format. Using text/template makes the linker keep every exported method, which would add 5 MB to a small program.
	if len(rest) == 1 && (rest[0] == "--version" || rest[0] == "-v") {
		return []string{"version"}
	}
	return rest
}

// defaultFunction names the function to run when the command line names none, or returns "".
func (p Program) defaultFunction() string {
	if len(p.Functions) == 1 {
		return p.Functions[0].Name()
	}
	return os.Getenv(p.FunctionVariable)
}

// isPiped reports whether stdin may hold input. It is false for a terminal, and for the null device that scripts and CI
// give a command.
func isPiped(stdin io.Reader) bool {
	file, isFile := stdin.(*os.File)
	if !isFile {
		return true
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice == 0
}
