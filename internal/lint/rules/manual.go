package rules

import (
	"embed"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// pages has one txtar archive for each rule. The archive's comment explains the rule, and its files are examples under bad/
// and good/.
//
//go:embed examples/*.txtar
var pages embed.FS

// Page returns the rule's explanation and examples.
func (r *Rule) Page() *txtar.Archive {
	data, _ := pages.ReadFile("examples/" + r.ID + ".txtar") // A test makes sure that every rule has its page.
	return txtar.Parse(data)
}

// Manual returns the rule's page as Markdown.
func (r *Rule) Manual() string { return "# " + r.section() }

func (r *Rule) section() string {
	var text strings.Builder
	page := r.Page()
	fmt.Fprintf(&text, "%s\n\n%s. Severity: %s.\n\n%s\nRemedy: %s.\n", r.ID, r.Summary, r.level(), page.Comment, r.Fix)
	for _, file := range page.Files {
		verdict, name, _ := strings.Cut(file.Name, "/")
		caption := map[string]string{"bad": "Bad", "good": "Good"}[verdict]
		if name != "example.yaml" {
			caption += ", `" + name + "`"
		}
		fmt.Fprintf(&text, "\n%s:\n\n```yaml\n%s```\n", caption, file.Data)
	}
	return text.String()
}

func (r *Rule) level() string {
	if r.Optional {
		return string(r.Severity) + ", off by default"
	}
	return string(r.Severity)
}

// Reference returns the text of docs/rules.md.
func Reference() string {
	var text strings.Builder
	text.WriteString("# Lint rules\n\n<!-- Generated from internal/lint/rules by `make generate`. -->\n\n" +
		"The rules of [`kascade lint`](lint.md) and of `manifest-linter`. `kascade explain RULE` prints one of them.\n" +
		"Every example is a test. In them, `<x*300>` stands for 300 times `x`.\n\n| Rule | Severity | Finds |\n|---|---|---|\n")
	for _, rule := range All() {
		fmt.Fprintf(&text, "| [%s](#%[1]s) | %s | %s |\n", rule.ID, rule.level(), rule.Summary)
	}
	for _, rule := range All() {
		text.WriteString("\n## " + rule.section())
	}
	return text.String()
}
