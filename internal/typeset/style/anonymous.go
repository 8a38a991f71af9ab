package style

// ComputeAnonymous returns the style of an anonymous box that contains the text of s. It has the inherited properties
// and the inline pseudo-elements of s, and initial values otherwise.
func (s *Style) ComputeAnonymous() *Style {
	anonymous := newInitialStyle(s.Size)
	anonymous.TextStyle, anonymous.inherited, anonymous.node = s.TextStyle, s.inherited, s.node
	anonymous.IsBlock, anonymous.FirstLetter = true, s.FirstLetter
	anonymous.Border, anonymous.Outline = [4]Line{}, Line{}
	return anonymous
}
