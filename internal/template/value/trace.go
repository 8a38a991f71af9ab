package value

import (
	"reflect"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/template/rule"
)

// traceChild returns the trace of the field or item of v whose Call ends in suffix.
func (v Value) traceChild(suffix string) *doc.Trace {
	if v.Trace == nil {
		return nil
	}
	w := &doc.Trace{Kind: doc.FromItem, Name: strings.Trim(suffix, `.[]" `), Receiver: &doc.Operand{Trace: v.Trace}}
	switch {
	case strings.HasPrefix(suffix, "."):
		w.Kind, w.Receiver.Text = doc.FromField, v.Trace.Name
		if v.Trace.Kind != doc.FromItem {
			w.Receiver.Text = GetRecordName(v.V)
		}
		if _, isRecord := v.V.(rule.Record); !isRecord && v.V != nil {
			w.Type = reflect.TypeOf(v.V).String()
		}
	case !strings.Contains(suffix, `"`):
		w.Name, w.Index = "", w.Name
	}
	return w
}

// traceMethod returns the trace of a call of v's method name, without its arguments.
func (v Value) traceMethod(name string) *doc.Trace {
	w := v.traceChild("." + name)
	if w != nil {
		w.Receiver.Text = v.formatShortText()
	}
	return w
}

// TraceOperands returns the trace operands for the argument v: one for each field of a Dict, and otherwise one called
// name.
func (v Value) TraceOperands(name string) (operands []doc.Operand) {
	dict, ok := v.V.(*Dict)
	if !ok {
		return []doc.Operand{{Name: name, Text: v.formatShortText(), Trace: v.Trace}}
	}
	for _, key := range dict.Keys {
		field := dict.Values[key]
		operands = append(operands, doc.Operand{Name: key, Text: field.formatShortText(), Trace: field.Trace})
	}
	return operands
}

func (v Value) formatShortText() string {
	const maxLength = 60
	text, err := Print(v.V)
	if list, ok := v.V.(List); ok && len(list) <= maxLength {
		items := make([]string, len(list))
		for i, item := range list {
			items[i] = item.formatShortText()
		}
		text = strings.Join(items, ", ")
	} else if err != nil {
		text = GetRecordName(v.V)
	}
	if len(text) > maxLength {
		return ""
	}
	return text
}
