package expand

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"text/template/parse"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/value"
)

// EventKind says what an Event evaluated.
type EventKind uint8

// The kinds of event.
const (
	// ActionEvent is the pipeline of a whole action, whether it is printed, assigned, tested or ranged over.
	ActionEvent EventKind = iota
	// NameEvent is a rule, a function or a variable.
	NameEvent
	// FieldEvent is a field or a method of Event.Receiver.
	FieldEvent
)

// Event is a value that [Library.Inspect] computed.
type Event struct {
	Kind EventKind
	File *source.File
	// ActionOffset is the offset in File of the action's {{, and Offset that of the expression.
	ActionOffset, Offset int
	Name                 string
	Receiver, Value      value.Value
	// Caller is the chapter's {{ template }} action that led here, or the zero Pos.
	Caller diag.Pos
	// Variables yields those in scope, innermost last. It is valid only during the observer's call.
	Variables iter.Seq2[string, value.Value]
}

// Inspect is Expand for an editor. It skips actions that have syntax errors, discards diagnostics, and passes each
// value to observe until that returns false. The result is nil if the syntax cannot be repaired.
func (lib *Library) Inspect(file *source.File, observe func(Event) bool) *source.Expanded {
	sideFile := lib.findSideFile(file)
	file = &source.File{Name: file.Name, Text: RepairSyntax(file.Text, sideFile.listVariables()...)}
	body, localTemplates, diagnostics := parseFile(file, sideFile.listVariables()...)
	if len(diagnostics) > 0 {
		return nil
	}
	r := &executor{evaluator: &evaluator{lib: lib, localTemplates: localTemplates, observe: observe}}
	return r.executeChapter(sideFile, body)
}

// notifyObserver reports that node evaluated to v. name and receiver are set for a FieldEvent.
func (r *evaluator) notifyObserver(node parse.Node, v value.Value, name string, receiver value.Value) {
	if r.isTabulating || r.stepCount > maxSteps {
		return
	}
	event := Event{
		Kind: FieldEvent, File: r.file, Offset: findStartOffset(node), Name: name, Receiver: receiver, Value: v,
	}
	switch n := node.(type) {
	case *parse.PipeNode:
		if strings.HasSuffix(strings.TrimRight(r.file.Text[:n.Pos], " \t\n"), "(") {
			return
		}
		event.Kind = ActionEvent
	case *parse.IdentifierNode:
		event.Kind, event.Name = NameEvent, n.Ident
	case *parse.VariableNode:
		if name == "" && len(n.Ident) == 1 {
			event.Kind, event.Name = NameEvent, n.Ident[0]
		}
	}
	if event.Kind == FieldEvent && name == "" {
		return
	}
	event.ActionOffset = findActionStart(r.file.Text, event.Offset)
	if len(r.callers) > 0 {
		event.Caller = r.callers[0]
	}
	event.Variables = func(yield func(string, value.Value) bool) {
		for _, declared := range r.variables {
			if !yield(declared.name, declared.value) {
				return
			}
		}
	}
	if !r.observe(event) {
		r.stepCount = maxSteps + 1 // The next step aborts the chapter.
	}
}

// Action is the extent of an action in a file.
type Action struct {
	Start, End int
	// Code is the text from Start to End, with strings, comments and the closing braces replaced by spaces.
	Code string
	// Keyword is the action's first word, or "".
	Keyword string
	// IsClosed is false if the closing braces are missing. The action then ends with its line, or at the next {{.
	IsClosed bool
}

// ScanActions yields the actions of text, which may have syntax errors.
func ScanActions(text string) iter.Seq[Action] {
	return func(yield func(Action) bool) {
		for a := range scanActions(text) {
			if !a.isClosed {
				line, _, _ := strings.Cut(text[a.start+len("{{"):], "\n")
				line, _, _ = strings.Cut(line, "{{")
				for closed := range scanActions("{{" + line + "}}") {
					a.code = closed.code[:min(len(closed.code), len("{{")+len(line))]
					break
				}
			}
			if !yield(Action{a.start, a.start + len(a.code), a.code, a.getKeyword(), a.isClosed}) {
				return
			}
		}
	}
}

// RepairSyntax replaces each action of text that has a syntax error by spaces, and appends any missing {{ end }}, so
// that all other offsets stay valid. variables are declared outside text.
func RepairSyntax(text string, variables ...string) string {
	for range maxErrors {
		file := &source.File{Text: text}
		_, _, diagnostics := parseFile(file, variables...)
		if len(diagnostics) == 0 {
			break
		}
		var invalid Action
		openBlockCount, errorPos := 0, diagnostics[0].Pos
		for a := range ScanActions(text) {
			if pos := file.Pos(a.Start); pos.Line < errorPos.Line ||
				pos.Line == errorPos.Line && pos.Col <= errorPos.Col {
				invalid = a
			}
			if slices.Contains([]string{"if", "range", "with", "define", "block"}, a.Keyword) {
				openBlockCount++
			} else if a.Keyword == "end" {
				openBlockCount--
			}
		}
		if openBlockCount > 0 && invalid.IsClosed {
			text += strings.Repeat("{{ end }}", openBlockCount)
			continue
		}
		blanked := []byte(text)
		for i := invalid.Start; i < invalid.End; i++ {
			if blanked[i] != '\n' {
				blanked[i] = ' '
			}
		}
		text = string(blanked)
	}
	return text
}

// WithTemplateFile returns a copy of lib in which file replaces the shared template file of the same name.
func (lib *Library) WithTemplateFile(file *source.File) *Library {
	updated := *lib
	updated.templates, updated.sideFiles = maps.Clone(lib.templates), maps.Clone(lib.sideFiles)
	body, defined, diagnostics := parseFile(&source.File{Name: file.Name, Text: RepairSyntax(file.Text)})
	if len(diagnostics) == 0 {
		maps.DeleteFunc(updated.templates, func(_ string, t template) bool { return t.file.Name == file.Name })
		maps.Copy(updated.templates, defined)
		if strings.HasSuffix(file.Name, SideFileSuffix) {
			updated.sideFiles[file.Name] = body
		}
	}
	return &updated
}

// ListTemplates returns the position of each shared template, by name.
func (lib *Library) ListTemplates() map[string]diag.Pos {
	positions := map[string]diag.Pos{}
	for name, t := range lib.templates {
		positions[name] = t.pos()
	}
	return positions
}

// ListKeywords returns the words that the template language reserves.
func ListKeywords() []string { return slices.Clone(keywords) }
