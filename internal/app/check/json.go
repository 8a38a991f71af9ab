package check

import (
	"cmp"
	"encoding/json"
	"io"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/verify/figure"
)

// These types are the shape of check --json, which docs/check-json.md promises.
// Fields may be added, but never renamed or removed.
type (
	jsonReport struct {
		Version     int              `json:"version"`
		OK          bool             `json:"ok"`
		Passed      int              `json:"passed"`
		Total       int              `json:"total"`
		Documents   []jsonDocument   `json:"documents"`
		Diagnostics []jsonDiagnostic `json:"diagnostics"`
		Unused      []jsonUnused     `json:"unused"`
	}
	jsonUnused struct {
		jsonPos
		Book string `json:"book"`
		Rule string `json:"rule"`
	}
	jsonDocument struct {
		Book        string       `json:"book"`
		Document    string       `json:"document"`
		Passed      int          `json:"passed"`
		Total       int          `json:"total"`
		Given       int          `json:"given"`
		Literal     int          `json:"literal"`
		Typed       int          `json:"typed"`
		Fingerprint string       `json:"fingerprint"`
		Changes     []jsonChange `json:"changes"`
		Diff        string       `json:"diff"`
		Numbers     []jsonNumber `json:"numbers,omitzero"`
	}
	jsonPos struct {
		File string `json:"file"`
		Line int32  `json:"line"`
		Col  int32  `json:"col"`
	}
	jsonFigure struct {
		jsonPos
		Origin  string `json:"origin"`
		Section string `json:"section"`
		Row     string `json:"row"`
		Column  string `json:"column"`
		Call    string `json:"call"`
	}
	jsonNumber struct {
		jsonFigure
		Value   string `json:"value"`
		Printed string `json:"printed"`
	}
	jsonChange struct {
		Kind figure.Kind `json:"kind"`
		jsonFigure
		Published *string `json:"published"`
		Now       *string `json:"now"`
	}
	jsonDiagnostic struct {
		jsonPos
		Severity diag.Severity `json:"severity"`
		Code     string        `json:"code"`
		Message  string        `json:"message"`
	}
)

// WriteJSON writes the report for tools, listing the numbers of the given origins.
func (r *Report) WriteJSON(w io.Writer, listed []doc.Origin) error {
	out := jsonReport{Version: 1, OK: r.OK(), Documents: []jsonDocument{}, Diagnostics: []jsonDiagnostic{}}
	out.Passed, out.Total = r.Count()
	for _, d := range r.Documents {
		out.Documents = append(out.Documents, d.toJSON(listed))
	}
	for _, diagnostic := range r.Diagnostics {
		out.Diagnostics = append(out.Diagnostics,
			jsonDiagnostic{jsonPos(diagnostic.Pos), diagnostic.Severity, diagnostic.Code, diagnostic.Message})
	}
	out.Unused = []jsonUnused{}
	for _, rule := range r.Unused {
		out.Unused = append(out.Unused, jsonUnused{jsonPos(rule.Pos), rule.Book, rule.Rule})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(out)
}

func (d Document) toJSON(listed []doc.Origin) jsonDocument {
	out := jsonDocument{
		Book: d.Book, Document: d.Name, Passed: d.Passed, Total: d.Total,
		Given: d.Inventory.Count(doc.Given), Literal: len(d.Inventory.Literals), Typed: len(d.Inventory.Typed),
		Fingerprint: d.Inventory.ComputeFingerprint(), Changes: []jsonChange{}, Diff: d.Diff,
	}
	for _, change := range d.Changes {
		out.Changes = append(out.Changes, jsonChange{
			change.Kind, newJSONFigure(*change.Latest()), getValue(change.Old), getValue(change.New),
		})
	}
	if len(listed) > 0 {
		out.Numbers = []jsonNumber{}
	}
	for _, entry := range d.Inventory.FilterByOrigin(listed) {
		out.Numbers = append(out.Numbers, jsonNumber{
			newJSONFigure(entry), cmp.Or(entry.Delocalized, entry.Value), entry.Value,
		})
	}
	return out
}

func newJSONFigure(e figure.Entry) jsonFigure {
	return jsonFigure{jsonPos(e.Pos), figure.OriginName(e.Origin), e.Section, e.Row, e.Column, e.Call}
}

func getValue(e *figure.Entry) *string {
	if e == nil {
		return nil
	}
	return &e.Value
}
