package report

import (
	"html"
	"regexp"
	"strings"
)

// The Markdown report is posted on pull requests. The functions in this file format text from the manifests as
// code, so that the text cannot become markup, a link or a mention.

var inlineLimits = fieldLimits{width: 400}

var backticks = regexp.MustCompile("`+")

// fence returns a run of backticks that no part of the text can close.
func fence(text string, shortest int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		shortest = max(shortest, len(run)+1)
	}
	return strings.Repeat("`", shortest)
}

func codeSpan(text string) string {
	text = inlineLimits.fit(text)
	marks := fence(text, 1)
	if len(marks) > 1 {
		text = " " + text + " "
	}
	return marks + text + marks
}

// codeBlock returns a fenced block of code. The lines must hold no line feed.
func codeBlock(language string, lines []string) string {
	text := strings.Join(lines, "\n")
	marks := fence(text, len("```"))
	return marks + language + "\n" + text + "\n" + marks + "\n"
}

// htmlCode returns text as a <code> element. It is for use inside an HTML element such as <summary>, where
// Markdown's backticks have no effect.
func htmlCode(text string) string {
	return "<code>" + html.EscapeString(inlineLimits.fit(text)) + "</code>"
}

var plainWord = regexp.MustCompile(`^\(?[A-Za-z0-9'-]*\)?[,;:]?$`)

// issueReference matches a word that GitHub turns into a link to an issue, though it has no unusual character.
var issueReference = regexp.MustCompile(`(?i)\bGH-\d`)

// prose makes a sentence that may hold users' names safe for Markdown. It writes each word that has an unusual
// character, such as @team or shop/web, as code.
func prose(sentence string) string {
	words := strings.Split(inlineLimits.fit(sentence), " ")
	for i, word := range words {
		if !plainWord.MatchString(word) || issueReference.MatchString(word) {
			bare := word[:max(1, len(strings.TrimRight(word, ",;")))]
			words[i] = codeSpan(bare) + word[len(bare):]
		}
	}
	return strings.Join(words, " ")
}
