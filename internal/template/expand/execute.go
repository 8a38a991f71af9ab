package expand

import (
	"errors"
	"fmt"
	"strings"
	"text/template/parse"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/source"
	"rulebook/internal/template/form"
	"rulebook/internal/template/funcs"
	"rulebook/internal/template/value"
)

// Limits on one chapter.
const (
	maxNesting    = 200
	maxVariables  = 1000
	maxDepth      = 100
	maxSteps      = 2_000_000
	maxSpans      = 1_000_000
	maxOutputSize = source.MaxTextSize
	maxErrors     = 50
)

// Sentinel errors for control flow. They are never reported.
var (
	errBreak    = errors.New("break")
	errContinue = errors.New("continue")
	// errReported aborts an action whose diagnostic has already been recorded.
	errReported = errors.New("reported")
	// errStop aborts the chapter.
	errStop = errors.New("stop")
)

// An executor runs the statements of a chapter, and writes its output.
type executor struct {
	*evaluator
	// branchFigure describes the innermost branch whose condition depends on a rule, or is nil.
	branchFigure *doc.Figure
	spans        []source.Span
}

func (r *executor) executeChapter(sideFile, body template) *source.Expanded {
	r.spans = []source.Span{{File: body.file}}
	r.uses.Rules, r.recordedCalls = map[string]bool{}, map[string]map[string]bool{}
	r.typedArguments = map[parse.Node]bool{}
	r.variables = []variable{{name: "$"}}
	r.file, r.currentNode = body.file, body.root
	work := func() {
		if r.runSideFile(sideFile) == nil {
			r.file = body.file
			_ = r.executeList(body.root, value.Value{}) // Any error has been added to diagnostics.
		}
	}
	if monitor := r.lib.Rules.Watchdog; monitor == nil || monitor.IsAbandoned() {
		work()
	} else if err := monitor.Supervise(work); err != nil {
		r.diagnostics.Errorf(r.getActionPos(r.currentNode), "%v", err)
	}
	return &source.Expanded{Markdown: r.out.String(), Spans: r.spans, Uses: r.uses}
}

func (r *executor) executeTemplate(t template, dot value.Value) error {
	file, vars := r.file, r.variables
	defer func() { r.file, r.variables = file, vars }()
	r.file, r.variables = t.file, []variable{{name: "$", value: dot}}
	return r.executeList(t.root, dot)
}

func (r *executor) executeList(list *parse.ListNode, dot value.Value) error {
	if list == nil {
		return nil
	}
	for _, node := range list.Nodes {
		if err := r.executeNode(node, dot); err != nil && !errors.Is(err, errReported) {
			return err
		}
	}
	return nil
}

func (r *executor) executeNode(node parse.Node, dot value.Value) error {
	if err := r.consumeSteps(node, 1); err != nil {
		return err
	}
	switch n := node.(type) {
	case *parse.TextNode:
		text := string(n.Text)
		if r.markStartsLine {
			text = strings.TrimPrefix(strings.TrimLeft(text, " \t"), "\n")
		}
		return r.writeText(n, text, source.Span{Offset: int(n.Pos) + len(n.Text) - len(text), Figure: r.branchFigure})
	case *parse.ActionNode:
		v, err := r.evaluatePipeline(n.Pipe, dot)
		if err != nil || len(n.Pipe.Decl) > 0 {
			return err
		}
		return r.printValue(n, v)
	case *parse.IfNode:
		return r.executeBranch(&n.BranchNode, dot, branchChain{})
	case *parse.WithNode:
		return r.executeBranch(&n.BranchNode, dot, branchChain{})
	case *parse.RangeNode:
		return r.executeRange(n, dot)
	case *parse.TemplateNode:
		return r.executeInclude(n, dot)
	case *parse.BreakNode:
		return errBreak
	case *parse.ContinueNode:
		return errContinue
	}
	return nil
}

// evaluateControlPipeline evaluates the pipeline of an if, with or range, which cannot depend on a form field.
func (r *executor) evaluateControlPipeline(pipe *parse.PipeNode, dot value.Value) (value.Value, error) {
	v, err := r.evaluatePipeline(pipe, dot)
	if err != nil {
		return v, err
	}
	if r.usage().recordDependencies(v); form.IsUnknown(v) {
		return v, r.reportError(pipe, form.ErrUnknownValue)
	}
	return v, nil
}

func (r *executor) executeRange(n *parse.RangeNode, dot value.Value) error {
	defer r.popVariables(len(r.variables))
	v, err := r.evaluateControlPipeline(n.Pipe, dot)
	if err != nil {
		return err
	}
	entries, err := v.Entries()
	if err != nil {
		return r.reportError(n.Pipe, err)
	}
	outer, isEmpty := len(r.variables), true
	for entry, err := range entries {
		if err != nil {
			return r.reportError(n.Pipe, err)
		}
		if err := r.consumeSteps(n, 2); err != nil {
			return err
		}
		isEmpty = false
		bound := []value.Value{entry.Key, entry.Item}[2-len(n.Pipe.Decl):]
		for i, name := range n.Pipe.Decl {
			*r.findVariable(name.Ident[0]) = variable{name: name.Ident[0], value: bound[i]}
		}
		err = r.executeList(n.List, entry.Item)
		r.popVariables(outer)
		if errors.Is(err, errBreak) {
			break
		}
		if err != nil && !errors.Is(err, errContinue) {
			return err
		}
	}
	if isEmpty {
		return r.executeList(n.ElseList, dot)
	}
	return nil
}

func (r *executor) executeInclude(n *parse.TemplateNode, dot value.Value) error {
	t, ok := r.lib.findTemplate(n.Name, r.localTemplates)
	if !ok {
		return errReported
	}
	if len(r.callers) >= maxDepth {
		return r.abortChapter(n, "templates call each other past the limit of %d deep", maxDepth)
	}
	var argument value.Value
	if n.Pipe != nil {
		var err error
		if argument, err = r.evaluatePipeline(n.Pipe, dot); err != nil {
			return err
		}
	}
	r.callers = append(r.callers, r.getActionPos(n))
	defer func() { r.callers = r.callers[:len(r.callers)-1] }()
	return r.executeTemplate(t, argument)
}

func (r *executor) popVariables(count int) { r.variables = r.variables[:count] }

func (r *executor) printValue(n *parse.ActionNode, v value.Value) error {
	switch x := v.V.(type) {
	case *form.Unknown:
		r.usage().recordDependencies(v)
		return r.printField(n, x)
	case form.Sheet:
		return r.reportError(n, errors.New(`sheet needs the name of a field, as in sheet.STR or sheet "Fast Talk"`))
	}
	text, err := value.Print(funcs.Localize(r.lib.Locale, v).V)
	if errors.Is(err, value.ErrNoValue) {
		err = fmt.Errorf("%s has no value to print", n.Pipe)
	}
	if err != nil {
		return r.reportError(n, err)
	}
	if v.Warning != nil {
		r.diagnostics.Add(diag.Warnf(r.getActionPos(n), "%s", v.Warning.Message).WithCode(v.Warning.Code))
		v.Dependencies = nil // The text is typed, whatever it is compared with.
	}
	text = source.Clean(text)
	if parts, separator := r.splitParagraphs(n, v, text); parts != nil {
		return r.printParagraphs(n, v, parts, separator)
	}
	span := source.Span{Offset: findActionStart(r.file.Text, int(n.Pos)), Printed: true, Figure: r.newFigure(v, text)}
	r.usage().recordDependencies(v)
	if v.ProvedTable != nil {
		table := *v.ProvedTable
		table.Pos = r.getActionPos(n)
		r.uses.Marks = append(r.uses.Marks, source.Mark{Offset: r.out.Len(), Table: &table})
	}
	if span.Figure != nil {
		span.Figure.DocumentID = v.DocumentID
	}
	return r.writeText(n, r.convertToMarkdown(n, v, text), span)
}

func (r *executor) writeText(n parse.Node, text string, span source.Span) error {
	if r.inSideFile {
		return r.rejectSideFileOutput(n, text, span.Offset)
	}
	if text == "" {
		return nil
	}
	if r.out.Len()+len(text) > maxOutputSize || len(r.spans) >= maxSpans {
		return r.abortChapter(n, "the chapter expands past the limit of %d MB, or %d spans", maxOutputSize>>20,
			maxSpans)
	}
	if r.out.Len() == 0 {
		r.spans = r.spans[:0]
	}
	span.Start, span.File, r.markStartsLine = r.out.Len(), r.file, false
	r.spans = append(r.spans, span)
	r.out.WriteString(text)
	return nil
}
