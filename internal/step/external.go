package step

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/subprocess"
)

// A function's output may be at most outputFactor times the size of its input, plus outputSlack bytes.
const (
	outputFactor = 4
	outputSlack  = 128 << 20
)

// runExternal runs somebody else's function. If it fails, the objects stay as they were.
func (r *Runner) runExternal(ctx context.Context, d Declaration, objects []*manifest.Object) ([]*manifest.Object, error) {
	p, err := processOf(d)
	if err != nil {
		return nil, err
	}
	sent := shipment{folder: cmp.Or(d.Package, d.Dir, "."), objects: objects}
	input := resourceList(sent.items(), d.Config)
	ended, err := p.Run(ctx, input, subprocess.Limits{
		Time:        cmp.Or(r.Timeout, DefaultTimeout),
		OutputBytes: min(outputFactor*len(input)+outputSlack, manifest.MaxInputBytes),
	})
	if err != nil {
		return nil, d.errorf("%s: %v", d, err)
	}
	r.Session.NoteFunction(d.String())

	answer, unreadable := parseAnswer(ended.Stdout)
	report := newReport(r.Session, d, slices.Concat(objects, answer.items))
	if ended.Failure != "" {
		report.addResults(answer.results, objects)
		report.add(krm.Error, manifest.Field{}, d.errorf("%s failed with %s%s", d, ended.Failure, indented(ended.Stderr)).Error())
		return objects, nil
	}
	if unreadable != nil {
		refusal := diag.ErrorAt(d.Where, "%s: %v", d, unreadable)
		if refusal.Fix == "" {
			refusal.Message += indented(ended.Stderr)
		} else {
			refusal.Fix += indented(ended.Stderr)
		}
		refusal.Message, refusal.Fix = report.clean(refusal.Message), report.clean(refusal.Fix)
		return nil, refusal
	}
	trees := treesOf(objects)
	if objects, err = sent.takeBack(d, answer.items); err != nil {
		return nil, err
	}
	report.addChanges(sent.objects, trees, objects)
	report.addResults(answer.results, objects)
	if messages := indented(ended.Stderr); messages != "" {
		report.add(krm.Info, manifest.Field{}, d.String()+" said"+messages)
	}
	return objects, nil
}

func treesOf(objects []*manifest.Object) map[*manifest.Object]*manifest.Node {
	trees := make(map[*manifest.Object]*manifest.Node, len(objects))
	for _, object := range objects {
		trees[object] = object.Node()
	}
	return trees
}

func processOf(d Declaration) (subprocess.Program, error) {
	if d.Image != "" {
		return containerProcess(d)
	}
	return execProcess(d), nil
}

func execProcess(d Declaration) subprocess.Program {
	p := subprocess.Program{Path: commandPath(d), Arguments: d.Exec[1:], Dir: d.Dir}
	for _, variable := range d.Env {
		if strings.Contains(variable, "=") { // A bare NAME needs no entry, since the program inherits the whole environment.
			p.Env = append(p.Env, variable)
		}
	}
	return p
}

func resourceList(items []*manifest.Node, config *manifest.Object) []byte {
	list := manifest.NewMap(
		manifest.Entry{Key: "apiVersion", Value: manifest.NewString("config.kubernetes.io/v1")},
		manifest.Entry{Key: "kind", Value: manifest.NewString("ResourceList")},
		manifest.Entry{Key: "items", Value: manifest.NewList(items...)})
	if config != nil {
		list = list.With("functionConfig", config.Node())
	}
	return list.YAML()
}

// answer is the ResourceList that a function wrote.
type answer struct {
	items   []*manifest.Object
	results *manifest.Node
}

func parseAnswer(output []byte) (answer, error) {
	if len(bytes.TrimSpace(output)) == 0 {
		return answer{}, diag.Errorf("it wrote nothing, which would delete every object; make it write a ResourceList to standard output")
	}
	list, err := manifest.ParseResourceList("its output", output)
	if list == nil {
		cause, _ := diag.Parts(err) // The parser's remedy is dropped, since it is meant for someone who wrote the text by hand.
		return answer{}, fmt.Errorf("make it write a ResourceList, and send messages to standard error (%s)", cause)
	}
	if err == nil && !list.HasItems() {
		err = diag.Errorf("its output has no items field, which would delete every object; make it return the items that it was given")
	}
	return answer{items: list.Items, results: list.Results()}, err
}

// indented sets a program's messages off from the line that introduces them.
func indented(messages string) string {
	if messages = strings.TrimSpace(messages); messages == "" {
		return ""
	}
	return ":\n  " + strings.ReplaceAll(messages, "\n", "\n  ")
}
