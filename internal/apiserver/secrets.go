package apiserver

import (
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/redact"
)

func (l *locator) isSecret(text string) bool {
	if l.isSecretValue == nil {
		l.isSecretValue = redact.IsValueOf(manifest.NewObject(l.root, ""))
	}
	return l.isSecretValue(text)
}

// show returns the text by which a message shows the value at a path. It never returns Secret data.
func (l *locator) show(path manifest.Path) string {
	switch node := l.at(path); {
	case !node.IsScalar():
		return node.Kind().String()
	case l.isSecret(node.Text()):
		return "the value"
	case node.Kind() == manifest.String:
		return diag.Quote(node.Text())
	default:
		return node.Text()
	}
}

// mask removes Secret data from the problems' messages and remedies. It also cuts a path short before any key that may be
// Secret data.
func (l *locator) mask(problems []Problem) []Problem {
	if len(problems) == 0 {
		return nil
	}
	object := manifest.NewObject(l.root, "")
	var secrets redact.Secrets
	secrets.AddObjects([]*manifest.Object{object})
	hidden := map[*manifest.Node]map[string]bool{}
	for i := range problems {
		p := &problems[i]
		p.Message, p.Remedy = secrets.Mask(p.Message), secrets.Mask(p.Remedy)
		node, secrecy := l.root, object.Secrecy()
		for depth, step := range p.Path {
			if secrecy = secrecy.Entering(node); secrecy == manifest.SecretData && hidden[node] == nil {
				hidden[node] = secrecy.HiddenKeys(node)
			}
			if hidden[node][step.Key] && p.IsOfKey {
				p.Message, p.Remedy = "a key is not valid, and is not shown, as it may be part of a value", "use only letters, digits, '-', '_' and '.' in keys"
			}
			if secrecy == manifest.SecretValue || hidden[node][step.Key] {
				p.Path, p.IsOfKey = p.Path[:depth], false
				break
			}
			if node = l.child(node, step); step.IsKey() {
				secrecy = secrecy.Below(step.Key)
			}
		}
	}
	return problems
}
