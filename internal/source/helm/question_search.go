package helm

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"text/template/parse"
)

// search collects the parts of one template that depend on an answer from the cluster. A question is a call of lookup, a
// test for an API or a test for an upgrade. kascade has no cluster, so it answers no to each (see questions.go).
type search struct {
	*questions
	templateFile
	reason string
	found  []string
	// declared maps each variable to the text that gives it its value. answers is the set of variables that depend on an
	// answer.
	declared map[string]string
	answers  map[string]bool
	// negated has the variables that may be true although the answer is no, such as $new in {{ $new := not $secret }}.
	negated map[string]bool
	// shadowed has an entry for each := in the blocks that are still open, the latest last.
	shadowed []declaration
}

// run searches the template, and the texts that it may pass to tpl.
func (s *search) run(name string) {
	for _, text := range append(s.textsForTpl(string(s.data)), string(s.data)) {
		if s.reasonIn(text) == "" && !helperTest.MatchString(text) {
			continue
		}
		trees := treesOf(name, text)
		for _, defined := range slices.Sorted(maps.Keys(trees)) {
			s.declared, s.answers, s.negated = map[string]string{}, map[string]bool{}, map[string]bool{}
			s.walk(trees[defined].Root, "")
		}
	}
}

// declaration is a variable's name, and what the [search] knew of that name before a := replaced it.
type declaration struct {
	name, earlier         string
	wasAnswer, wasNegated bool
}

// leaveBlock undoes each := of a block that ends, so that a name means the outer variable again. kept is the length that
// s.shadowed had when the block began.
func (s *search) leaveBlock(kept int) {
	for _, d := range slices.Backward(s.shadowed[kept:]) {
		s.declared[d.name], s.answers[d.name], s.negated[d.name] = d.earlier, d.wasAnswer, d.wasNegated
	}
	s.shadowed = s.shadowed[:kept]
}

// walk searches a list of nodes. around has the text of the enclosing if, with and range actions, which decide whether the
// list is reached and what . refers to.
func (s *search) walk(list *parse.ListNode, around string) {
	if list == nil {
		return
	}
	defer s.leaveBlock(len(s.shadowed))
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.ActionNode:
			if s.asks(node.Pipe, around) {
				s.add(around, node.String())
			}
		case *parse.TemplateNode:
			if node.Pipe != nil && s.asks(node.Pipe, around) {
				s.add(around, node.String())
			}
		case *parse.IfNode:
			s.branch(&node.BranchNode, around, s.condition(node.Pipe))
		case *parse.WithNode:
			s.branch(&node.BranchNode, around, node.Pipe.String())
		case *parse.RangeNode:
			s.branch(&node.BranchNode, around, node.Pipe.String())
		}
	}
}

// branch searches an if, with or range. around is the text of the enclosing actions. head is the text of this action's own
// condition, which is added to around for the first branch.
func (s *search) branch(node *parse.BranchNode, around, head string) {
	defer s.leaveBlock(len(s.shadowed)) // the action may declare variables itself, as in {{ range $port := ... }}
	switch {
	case s.isSwitchedOff(node.Pipe):
	case !s.asks(node.Pipe, around) && !s.testsHelperThatAsks(node):
		s.walk(node.List, around+" "+head)
		around += " unless " + s.condition(node.Pipe)
	case s.negates(node.Pipe.String()) || s.testsHelperThatAsks(node): // either branch may be the one that was not taken
		s.add(around, node.String())
		s.markAssigned(node)
		return
	default:
		s.add(around, node.Pipe.String()+" "+node.List.String())
		s.markAssigned(node)
	}
	s.walk(node.ElseList, around)
}

// testsHelperThatAsks reports whether an if tests the output of a helper that has a question, as in
// {{ if include "hasRoutes" . }}.
func (s *search) testsHelperThatAsks(node *parse.BranchNode) bool {
	if node.NodeType != parse.NodeIf || !helperCall.MatchString(node.Pipe.String()) {
		return false
	}
	reason := s.reasonIn(withDefinitions(node.Pipe.String(), helperCall, s.helpers()))
	s.reason = cmp.Or(s.reason, reason)
	return reason != ""
}

// markAssigned is called for a branch that depends on an answer, and marks the variables assigned there as depending on the
// answer too. Such a variable may hold anything when the answer is no, so it is also marked as negated.
func (s *search) markAssigned(node *parse.BranchNode) {
	for _, found := range assignment.FindAllStringSubmatch(node.String(), -1) {
		s.answers[found[1]], s.negated[found[1]] = true, true
	}
}

// asks reports whether a pipeline depends on an answer, and records the variables that the pipeline declares or assigns.
// around is the text of the enclosing actions.
func (s *search) asks(pipe *parse.PipeNode, around string) bool {
	text := pipe.String()
	reason := s.reasonIn(text)
	// The names to the left of := are new variables, even if earlier ones have the same names. Only the text to its right is
	// therefore searched for variables that depend on an answer.
	read := text
	if len(pipe.Decl) > 0 && !pipe.IsAssign {
		_, read, _ = strings.Cut(text, ":=")
	}
	asks := reason != "" || usesAny(read, s.answers)
	for _, variable := range pipe.Decl {
		name, definition := variable.Ident[0], text
		switch {
		case pipe.IsAssign:
			// The assignment may be in a branch that is not taken, so the variable may still hold its earlier value.
			definition = s.declared[name] + "\n" + around + " " + text
		case isUsedIn(pipe, name): // as in {{ $port := quote $port }}
			definition = s.declared[name] + "\n" + text
		}
		if !pipe.IsAssign {
			s.shadowed = append(s.shadowed, declaration{name, s.declared[name], s.answers[name], s.negated[name]})
		}
		s.declared[name], s.answers[name], s.negated[name] = definition, asks, asks && s.negates(read)
	}
	for _, found := range setCall.FindAllStringSubmatch(text, -1) {
		s.declared[found[1]] += "\n" + around + " " + text // {{ set $m "port" 80 }} changes what $m holds.
	}
	s.reason = cmp.Or(s.reason, reason)
	return asks
}

// isUsedIn reports whether a pipeline reads a variable. The names to the left of := do not count.
func isUsedIn(pipe *parse.PipeNode, name string) bool {
	return slices.ContainsFunc(pipe.Cmds, func(command *parse.CommandNode) bool {
		return usesAny(command.String(), map[string]bool{name: true})
	})
}

// negates reports whether a pipeline may be true although the answer is no.
func (s *search) negates(pipeline string) bool {
	return negation.MatchString(pipeline) || usesAny(pipeline, s.negated) || s.reasonStoredIn(pipeline) != ""
}

func usesAny(pipeline string, variables map[string]bool) bool {
	return slices.ContainsFunc(variableName.FindAllString(pipeline, -1), func(name string) bool { return variables[name] })
}

// add records a part that depends on an answer. If the part calls Sprig's set function, the map entry that the call writes
// depends on the answer too.
func (s *search) add(around, text string) {
	s.found = append(s.found, withDefinitions(around+"\n"+text, variableName, s.declared))
	for _, found := range setCall.FindAllStringSubmatch(text, -1) {
		// A map from {{ $m := dict }} is local to this template, so it is enough to mark the variable. Any other map, such as
		// .Values, may be read by every template, so the field is recorded for all of them.
		if variable := found[1]; strings.Contains(s.declared[variable], ":= dict") {
			s.answers[variable], s.negated[variable] = true, true
		} else {
			s.stored[found[2]+"."+found[3]] = s.reason
		}
	}
}
