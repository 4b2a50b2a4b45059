package kustomize

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"maps"
	"net/http"
	"reflect"
	"strings"
	"time"
	_ "unsafe" // for go:linkname

	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/remote"
)

// builtinFactories is kustomize's private table of builtin plugins. kustomize's public API runs other plugins only as
// child processes, so this table is the only way to call Go code during a build. If a release of kustomize moves the
// table, this variable is nil and every build fails.
//
//go:linkname builtinFactories sigs.k8s.io/kustomize/api/internal/plugins/builtinhelpers.GeneratorFactories
var builtinFactories map[int]func() resmap.GeneratorPlugin

// unknownBuiltin is the empty slot that kustomize looks at for a builtin kind that it does not know.
const unknownBuiltin = 0

// replacePlugins edits one of kustomize's tables of builtin plugins, until restore is called. choose gets the name of
// each plugin's Go type and the plugin's factory, and returns the factory to use.
func replacePlugins[Plugin any](table map[int]func() Plugin, choose func(typeName string, original func() Plugin) func() Plugin) (restore func()) {
	originals := maps.Clone(table)
	for slot, original := range originals {
		table[slot] = choose(reflect.TypeOf(original()).Elem().Name(), original)
	}
	return func() { maps.Copy(table, originals) }
}

// realTransport is the worker's original HTTP transport. Builds reach it only through a [gate].
var realTransport = http.DefaultTransport

// isolated redirects the log, HTTP requests and unknown builtin plugins to this build, and then calls run. kustomize has
// no options for these, so they are changed for the whole process. That is safe because the process is a worker, which
// runs one build at a time.
func (b *build) isolated(run func() error) (err error) {
	if builtinFactories == nil {
		return diag.Errorf("this kascade was built with a kustomize library that it does not support; build it from its own go.mod")
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = diag.Errorf("kustomize crashed (%v); look for a field of the wrong type in the patches and objects", cause)
		}
		if b.hasOwnSchema {
			openapi.ResetOpenAPI()
		}
	}()
	http.DefaultTransport = gate{b, realTransport}
	log.SetOutput(warnings{b})
	log.SetFlags(0)
	builtinFactories[unknownBuiltin] = func() resmap.GeneratorPlugin { return &plugin{build: b} }
	if b.rendersCharts() {
		defer b.replaceChartPlugin()()
	}
	if b.Partial && !b.KeepObjects {
		defer b.tolerateGaps()()
	}
	return run()
}

// warnings turns what kustomize logs into results.
type warnings struct{ *build }

func (w warnings) Write(line []byte) (int, error) {
	message := w.secrets.Mask(strings.TrimSpace(strings.TrimPrefix(string(line), "Warning: ")))
	w.Runner.Session.Results = append(w.Runner.Session.Results,
		krm.Result{Function: "kustomize", Severity: krm.Warning, Message: message, Topic: message})
	return len(line), nil
}

const downloadLimit = 2 * time.Minute

// gate is the worker's HTTP transport. It refuses any download that the checks on references have missed, and gives an
// allowed one the limits and diagnostics of a local file.
type gate struct {
	*build
	next http.RoundTripper
}

func (g gate) RoundTrip(request *http.Request) (*http.Response, error) {
	name := remote.WithoutCredentials(request.URL.String())
	if path, isCached := g.downloads[request.URL.String()]; isCached {
		return g.serve(request, name, path)
	}
	if !g.AllowRemote {
		return nil, g.fail(diag.ErrorAt(diag.Position{File: g.dir}, needsRemote, name))
	}
	ctx, cancel := context.WithTimeout(g.ctx, downloadLimit)
	defer cancel()
	response, err := g.next.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, manifest.MaxInputBytes-g.bytesRead+1))
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	if err := g.count(name, int64(len(data))); err != nil {
		return nil, err
	}
	if response.StatusCode/100 == http.StatusOK/100 {
		first := request
		for first.Response != nil {
			first = first.Response.Request
		}
		// An error here does not fail the build. A Git repository's URL may serve a web page, and kustomize then goes on
		// to clone the repository.
		if data, err = g.inspect(name, data, g.roles[first.URL.String()]); err != nil {
			return nil, err
		}
	}
	response.Body, response.ContentLength = io.NopCloser(strings.NewReader(string(data))), int64(len(data))
	return response, nil
}

// serve answers a request from the cache.
func (g gate) serve(request *http.Request, name, path string) (*http.Response, error) {
	data, err := g.read(g.linked.follow(path))
	if err == nil {
		data, err = g.inspect(name, data, g.roles[request.URL.String()])
	}
	if err != nil {
		return nil, g.fail(err)
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(data)), Request: request}, nil
}
