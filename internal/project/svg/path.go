package svg

import (
	"bytes"
	"iter"
	"strings"
)

// PathCommand is one command of path data, with absolute coordinates.
type PathCommand struct {
	// Kind is one of "mlcsqtaz". The commands h and v are reported as l.
	Kind byte
	// Args holds the command's arguments. X and Y are the end point.
	Args [7]float64
	X, Y float64
}

// ParsePath yields the commands of path data, up to the first syntax error.
func ParsePath(text string) iter.Seq[PathCommand] {
	const kinds, argumentCounts, separators = "mlhvcsqtaz", "2211644270", " \t\r\n,"
	return func(yield func(PathCommand) bool) {
		var letter byte
		var previous, subpathStart PathCommand
		for data := []byte(text); ; {
			if data = bytes.TrimLeft(data, separators); len(data) == 0 {
				return
			}
			if data[0] >= 'A' {
				letter, data = data[0], data[1:]
			} else if letter|0x20 == 'z' {
				return
			}
			c := PathCommand{Kind: letter | 0x20}
			index := strings.IndexByte(kinds, c.Kind)
			if index < 0 || previous.Kind == 0 && c.Kind != 'm' {
				return
			}
			count := int(argumentCounts[index] - '0')
			for i := range count {
				var ok bool
				if c.Kind != 'a' || i != 3 && i != 4 {
					c.Args[i], data, ok = ParseNumber(data)
				} else if data = bytes.TrimLeft(data, separators); len(data) > 0 { // An arc flag needs no separator.
					c.Args[i], data, ok = float64(data[0]-'0'), data[1:], data[0]|1 == '1'
				}
				if !ok {
					return
				}
			}
			if c.Kind == 'z' {
				c.X, c.Y = subpathStart.X, subpathStart.Y
			} else {
				c.makeAbsolute(count, letter == c.Kind, previous)
			}
			if previous = c; c.Kind == 'm' {
				subpathStart = c
				letter-- // Further coordinate pairs are implicit l commands.
			}
			if !yield(c) {
				return
			}
		}
	}
}

// makeAbsolute sets the end point of c, which has count arguments and follows previous.
func (c *PathCommand) makeAbsolute(count int, isRelative bool, previous PathCommand) {
	originX, originY := 0.0, 0.0
	if isRelative {
		originX, originY = previous.X, previous.Y
	}
	switch c.Kind {
	case 'h':
		c.Kind, c.X, c.Y = 'l', originX+c.Args[0], previous.Y
	case 'v':
		c.Kind, c.X, c.Y = 'l', previous.X, originY+c.Args[0]
	case 'a':
		c.X, c.Y = originX+c.Args[5], originY+c.Args[6]
	default:
		for i := 0; i < count; i += 2 {
			c.Args[i], c.Args[i+1] = originX+c.Args[i], originY+c.Args[i+1]
		}
		c.X, c.Y = c.Args[count-2], c.Args[count-1]
	}
}
