package kustomize

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// rewording puts one of kustomize's everyday errors in plain words, with a remedy. Three named groups in the pattern help
// to find the line in the kustomization. "at" captures a whole string from that line. "within" captures part of a string.
// "quoted" also captures part of a string, but in Go's quoted form.
type rewording struct {
	pattern *regexp.Regexp
	// cause and fix may refer to the pattern's groups.
	cause, fix string
}

const (
	entryGroup = `(?s)resources from '(?P<at>[^']*)'.*`
	// patchGroup matches the part of an error that names a patch, such as [path: "a.yaml"]. It captures nothing if kustomize
	// has quoted the error again, which escapes the quotation marks.
	patchGroup = `(?:\[(?:patch|path): (?P<quoted>".*")\])?`
	// namespaceClash starts the error for two objects that a kustomization's namespace makes into one. The rest of that error
	// has both objects as JSON, with annotations that list their earlier kinds and names.
	namespaceClash = `namespace transformation produces ID conflict`
	earlierName    = `[^"]*","[^"]*previousNames":"(?:[^"]*,)?(?P<name>[^"]*)"`
	// idGroup matches Kind.version.group/name.namespace.
	idGroup = `(?P<kind>\w+)\.[^/\s]*/(?P<name>[^\s"']+)\.[^.\s"']+?`
)

// rewordings compiles the patterns when a build first fails, so that they do not slow every start of the program.
var rewordings = sync.OnceValue(func() []rewording {
	return []rewording{
		{regexp.MustCompile(namespaceClash + `.*previousKinds":"Namespace` + earlierName),
			`namespace renames every Namespace, so Namespace $name gets the same name as another`, `remove namespace, or keep only one Namespace here`},
		{regexp.MustCompile(namespaceClash + `.*previousKinds":"(?P<kind>\w+)` + earlierName),
			`namespace puts $kind $name into the same namespace as another of that name`, `remove namespace, or rename one of them`},
		{regexp.MustCompile(entryGroup + `expected kind != 'Component'`), `"$at" is a Component`, `list it under components`},
		{regexp.MustCompile(`expected kind 'Component' for path '[^']*?([^'/\\]*)'`),
			`the folder "$1" is not a Component`, `list it under resources, or set its kind to Component`},
		{regexp.MustCompile(entryGroup + `cycle detected`), `"$at" holds or includes this kustomization`, `remove the entry, or move the folders side by side`},
		{regexp.MustCompile(`(?s)^(?:.*resources from '(?P<at>[^']*)')?.*already registered id: ` + idGroup + `(?:'|"|$)`),
			`$kind $name is included twice`, `remove one, rename it, or make it a patch`},
		{regexp.MustCompile(`no resource matches strategic merge patch "` + idGroup + `"`),
			`a patch is for $kind $name, which is not among the resources`, `correct its apiVersion, kind, name or namespace`},
		{regexp.MustCompile(`Kind:"(?P<kind>\w+)".* Name:"(?P<at>[^"]*)".* does not exist; cannot merge or replace`),
			`there is no $kind $at to merge with or replace`, `correct the name or namespace, or remove behavior`},
		{regexp.MustCompile(`Kind:"(?P<kind>\w+)".* Name:"(?P<at>[^"]*)".* exists; can not use behavior`),
			`$kind $at is already among the resources`, `set behavior to merge or replace`},
		{regexp.MustCompile(`unable to parse SM or JSON patch from ` + patchGroup),
			`a patch cannot be read`, `give it kind and metadata.name, or write JSON patch operations as JSON or as a block list`},
		{regexp.MustCompile(`must specify a target for JSON patch ` + patchGroup), `a JSON patch has no target`, `add one, with the object's kind and name`},
		{regexp.MustCompile(`(\w+) operation does not apply: doc is missing (?:path|key): "?(?P<within>/[^"]*?)"?: missing value`),
			`a JSON patch cannot $1 at $within, which its target lacks`, `correct the path, or narrow the target`},
		{regexp.MustCompile(`resource with name (?P<at>\S+) does not match a config with the following GVK`),
			`replicas names "$at", and no workload has that name`, `correct it`},
		{regexp.MustCompile("fieldPath `(?P<at>[^`]*)` is missing for replacement source"), `a replacement's source has no field $at`, `correct fieldPath`},
		{regexp.MustCompile(`unable to find (?:or create )?field "(?P<at>[^"]*)" in replacement target`),
			`a replacement's target has no field $at`, `correct fieldPaths, or set options.create`},
		{regexp.MustCompile(`nothing selected by (?P<at>\w*)`), `a replacement's source matches no object`, `correct its kind, name or namespace`},
		{regexp.MustCompile(`invalid literal source`), `a generator's literal has no key`, `write it as KEY=value`},
		{regexp.MustCompile(`wrong node kind: expected (\w+)Node but got (\w+)Node`),
			`a patch or an object has a $2 where a $1 is needed`, `check its dashes and indentation`},
		{regexp.MustCompile(`Found multiple kustomization files`), `the folder has several kustomization files`, `keep one`},
		{regexp.MustCompile(`(?s)^(?:.*resources from '(?P<at>[^']*)')?.*failed to run '[^']*git[^']*': (?P<said>.*?)\s*: (?P<status>exit status \d+)`),
			`git could not fetch a remote base ($status: $said)`, `check its address, its ref and your access`},
		{regexp.MustCompile(`exec: "helm": executable file not found`), `it has a Helm chart, and helm is not on PATH`, `install Helm 3 or 4`},
		{regexp.MustCompile(`(?s)^(?:Error: )?(.*?)\s*(?:Use --debug flag[^:]*)?: unable to run: '(?:helm|[^']*` + HelmWrapper + `(?:\.exe)?) `), `helm failed: $1`, ""},
		{regexp.MustCompile(`validator shouldn't modify`), `a validator changed the objects, which it must not`, `list it under transformers`},
		{regexp.MustCompile(`unable to find one of .* in directory`), `the folder has no kustomization.yaml`, `add one, or list the folder's files`},
	}
})

// reword returns the cause and the remedy to show for one of kustomize's errors. isAbout reports whether a string in the
// kustomization is the one that the error is about.
func reword(message string) (cause, fix string, isAbout func(text string) bool) {
	for _, r := range rewordings() {
		if match := r.pattern.FindStringSubmatchIndex(message); match != nil {
			expand := func(template string) string { return string(r.pattern.ExpandString(nil, template, message, match)) }
			unquoted, _ := strconv.Unquote(expand("$quoted")) // empty if there is none
			whole, part := expand("$at"), expand("$within")+unquoted
			return expand(r.cause), expand(r.fix), func(text string) bool {
				return whole != "" && text == whole || part != "" && strings.Contains(text, part)
			}
		}
	}
	return "kustomize: " + message, "", func(string) bool { return false }
}
