package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/lint"
	"github.com/kascade/kascade/internal/lint/rules"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/version"
)

const (
	// sarifResults is how many results GitHub keeps of a run. GitHub rejects a whole file that has more than 25,000.
	sarifResults = 5000
	// sarifMessageBytes is the length at which a message is cut. It keeps a file with 5,000 results under
	// GitHub's limit of 10 MB.
	sarifMessageBytes = 1500
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	ColumnKind  string            `json:"columnKind"`
	Invocations []sarifInvocation `json:"invocations,omitempty"`
	Results     []sarifResult     `json:"results"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID       string    `json:"id"`
	Short    sarifText `json:"shortDescription"`
	Full     sarifText `json:"fullDescription"`
	Help     sarifText `json:"help"`
	Defaults struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifText struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown,omitempty"`
}

type sarifResult struct {
	RuleID       string            `json:"ruleId"`
	RuleIndex    int               `json:"ruleIndex"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Fingerprints sarifFingerprints `json:"partialFingerprints"`
}

type sarifFingerprints struct {
	Kascade string `json:"kascade/v1"`
	// GitHub's code scanning reads only this key, to tell whether it has seen a result before.
	GitHub string `json:"primaryLocationLineHash"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	Line      int `json:"startLine"`
	Column    int `json:"startColumn"`
	EndLine   int `json:"endLine"`
	EndColumn int `json:"endColumn"`
}

var (
	sarifLevels     = map[krm.Severity]string{krm.Error: "error", krm.Warning: "warning", krm.Info: "note"}
	sarifWorstFirst = []string{"error", "warning", "note"}
	// sarifMessage escapes the text of a message, since SARIF reads [text](target) as a link and {0} as a placeholder.
	sarifMessage = strings.NewReplacer("](", `\](`, "{", "{{", "}", "}}")
)

func lintSARIF(w io.Writer, l Lint) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "kascade", Version: version.Version, Rules: []sarifRule{}}
	indexes := map[*rules.Rule]int{}
	own, shown := fingerprints{}, fingerprints{}
	for _, f := range l.Findings {
		if _, listed := indexes[f.Rule]; !listed {
			indexes[f.Rule] = len(indexes)
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRuleOf(f.Rule))
		}
		anchored, sentence := l.anchored(f)
		run.Results = append(run.Results, sarifResult{
			RuleID: f.Rule.ID, RuleIndex: indexes[f.Rule], Level: sarifLevels[f.Severity],
			Message:      sarifText{Text: sarifMessage.Replace(clip(sentence, sarifMessageBytes))},
			Locations:    []sarifLocation{sarifLocationOf(anchored)},
			Fingerprints: sarifFingerprints{Kascade: own.next(f, l.relativePath(f)), GitHub: shown.next(f, anchored.File)},
		})
	}
	run.keepWorst()
	return encodeIndented(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// keepWorst puts the worst results first, cuts those that GitHub would drop, and says what it cut.
func (run *sarifRun) keepWorst() {
	slices.SortStableFunc(run.Results, func(a, b sarifResult) int {
		return cmp.Compare(slices.Index(sarifWorstFirst, a.Level), slices.Index(sarifWorstFirst, b.Level))
	})
	if len(run.Results) <= sarifResults {
		return
	}
	cut := map[string]int{}
	for _, result := range run.Results[sarifResults:] {
		cut[result.Level]++
	}
	var counts []string
	for _, level := range sarifWorstFirst {
		if cut[level] > 0 {
			counts = append(counts, phrase.Count(cut[level], level))
		}
	}
	text := fmt.Sprintf("Code scanning keeps %s results, so this report leaves out %s. --format json lists every finding.",
		phrase.Number(sarifResults), strings.Join(counts, " and "))
	run.Results = run.Results[:sarifResults]
	run.Invocations = []sarifInvocation{{Successful: true, Notifications: []sarifNotification{{"warning", sarifText{Text: text}}}}}
}

func sarifRuleOf(rule *rules.Rule) sarifRule {
	described := sarifRule{
		ID: rule.ID, Short: sarifText{Text: rule.Summary},
		Full: sarifText{Text: phrase.OneLine(string(rule.Page().Comment))},
		Help: sarifText{rule.Fix, rule.Manual()},
	}
	described.Defaults.Level = sarifLevels[rule.Severity]
	return described
}

// fingerprints counts the findings with each digest, so that no two get the same fingerprint.
type fingerprints map[string]int

// next returns a finding's fingerprint. The line and the message are not part of it, so an alert stays the same when the lines around it change.
func (seen fingerprints) next(f lint.Finding, path string) string {
	const bytesKept = 16
	id := f.ID()
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{f.Rule.ID, path, id.Group, id.Kind, id.Namespace, id.Name, f.Path()}))
	digest := fmt.Sprintf("%x", sum[:bytesKept])
	seen[digest]++
	return fmt.Sprintf("%s:%d", digest, seen[digest])
}

// sarifLocationOf returns a finding's file and region. GitHub requires both, so a finding with no line is put
// at the start of its file.
func sarifLocationOf(f lint.Finding) sarifLocation {
	uri := url.URL{Path: cmp.Or(f.File, ".")}
	if filepath.IsAbs(filepath.FromSlash(f.File)) {
		uri = url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(f.File, "/")}
	}
	line, column, width := max(f.Line, 1), max(f.Column, 1), 1
	if excerpt, ok := f.Excerpt(); ok && f.Anchor.File == "" && f.Column > 0 {
		width = max(utf8.RuneCountInString(strings.TrimRightFunc(excerpt.Text, unicode.IsSpace))-excerpt.At, 1)
	}
	var location sarifLocation
	location.Physical.Artifact.URI, location.Physical.Region = uri.String(), sarifRegion{line, column, line, column + width}
	return location
}
