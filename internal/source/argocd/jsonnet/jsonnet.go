// Package jsonnet evaluates the Jsonnet files of an Application. It does so in a worker, since a
// program may never end.
package jsonnet

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-jsonnet"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/argocd/api"
	"github.com/kascade/kascade/internal/worker"
	"github.com/kascade/kascade/internal/workspace"
)

// Program is a Jsonnet file and its arguments.
type Program struct {
	Path string
	// Libraries are the folders to search for an import that is not beside the importing file. The last folder is searched
	// first.
	Libraries     []string
	ExtVars, TLAs []api.JsonnetVar
}

const job worker.Job[request, response] = "jsonnet"

type request struct {
	Program Program
	Confine string
}

type response struct {
	JSON string
	// Failure is the error message if the program fails. Line is the line in the program's own file that the failure can be
	// traced to, or 0.
	Failure string
	Line    int
}

// Handler evaluates programs in a worker.
func Handler() worker.Handler { return job.HandledBy(evaluate) }

// Evaluate returns the object or list of objects that a program gives. The program can import only files inside
// files.Confine.
func Evaluate(ctx context.Context, workers *worker.Pool, files *workspace.Workspace, program Program) ([]*manifest.Object, error) {
	out, _, err := job.Do(ctx, workers, worker.Terms{Files: files.Files()}, request{program, files.Confine})
	switch limit, isLimit := errors.AsType[worker.LimitError](err); {
	case isLimit:
		return nil, files.Errorf(program.Path, "%s; look for a function that calls itself without end", string(limit))
	case err != nil:
		return nil, files.Errorf(program.Path, "%v", err)
	case out.Failure != "":
		fault := files.Errorf(program.Path, "the Jsonnet fails: %s; run jsonnet on the file to see more", out.Failure)
		fault.Line = out.Line
		return nil, fault
	}
	value, err := manifest.ParseJSON(out.JSON)
	if value.Kind() == manifest.List {
		value = manifest.NewMap().With("apiVersion", manifest.NewString("v1")).With("kind", manifest.NewString("List")).With("items", value)
	}
	var file *manifest.File
	if err == nil {
		file, err = manifest.ParseFile("", value.JSON())
	}
	if err != nil {
		return nil, files.Errorf(program.Path, "in what this Jsonnet gives, %s; correct it", diag.Split(err)[0].Message)
	}
	objects := make([]*manifest.Object, len(file.Objects))
	for i, object := range file.Objects {
		objects[i] = manifest.NewObject(object.Typed(), files.Name(program.Path))
	}
	return objects, nil
}

func evaluate(_ context.Context, tree workspace.FS, in request) response {
	files := &workspace.Workspace{FS: tree, Confine: in.Confine}
	vm := jsonnet.MakeVM()
	vm.Importer(&importer{files: files, libraries: in.Program.Libraries, contents: map[string]jsonnet.Contents{}})
	define(in.Program.ExtVars, vm.ExtVar, vm.ExtCode)
	define(in.Program.TLAs, vm.TLAVar, vm.TLACode)
	path := filepath.Clean(in.Program.Path)
	node, _, err := vm.ImportAST("", path)
	text := ""
	if err == nil {
		text, err = vm.Evaluate(node)
	}
	if err == nil {
		return response{JSON: text}
	}
	out := response{Failure: strings.TrimPrefix(strings.ReplaceAll(err.Error(), path, filepath.Base(path)), "RUNTIME ERROR: ")}
	if failure, ok := errors.AsType[jsonnet.RuntimeError](err); ok {
		for _, frame := range failure.StackTrace {
			if frame.Loc.FileName == path {
				out.Line = frame.Loc.Begin.Line
			}
		}
	}
	return out
}

func define(variables []api.JsonnetVar, asText, asCode func(name, value string)) {
	for _, variable := range variables {
		if variable.Code {
			asCode(variable.Name, variable.Value)
		} else {
			asText(variable.Name, variable.Value)
		}
	}
}

type importer struct {
	files     *workspace.Workspace
	libraries []string
	// contents caches the files that have been read. go-jsonnet requires the very same Contents value for each import of a
	// file.
	contents map[string]jsonnet.Contents
}

func (i *importer) Import(from, name string) (jsonnet.Contents, string, error) {
	for _, dir := range slices.Backward(append(slices.Clip(i.libraries), filepath.Dir(from))) {
		path := workspace.From(dir, name)
		if contents, isRead := i.contents[path]; isRead {
			return contents, path, nil
		}
		if !i.files.Allows(path) || !i.files.Has(path) {
			continue
		}
		data, fault := i.files.Read(workspace.Entry{Path: path})
		if fault != nil {
			return jsonnet.Contents{}, "", fault
		}
		i.contents[path] = jsonnet.MakeContentsRaw(data)
		return i.contents[path], path, nil
	}
	return jsonnet.Contents{}, "", errors.New("the import " + name + " is not in the repository")
}
