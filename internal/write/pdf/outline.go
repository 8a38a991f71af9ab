package pdf

import (
	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
)

// outlineNode is a bookmark with its children.
type outlineNode struct {
	frame.Bookmark
	number   int
	children []*outlineNode
}

// addOutline writes the bookmarks, and returns the number of their root.
func (r *renderer) addOutline() int {
	root := &outlineNode{number: r.file.reserveNumber()}
	path := []*outlineNode{root}
	var levels doc.Nesting
	for _, bookmark := range r.document.Outline {
		b := &outlineNode{Bookmark: bookmark, number: r.file.reserveNumber()}
		path = path[:levels.Depth(bookmark.Level)]
		parent := path[len(path)-1]
		parent.children, path = append(parent.children, b), append(path, b)
	}
	root.writeChildRange(r.file.beginCompressedObject(root.number).write("<</Type/Outlines"), len(root.children))
	r.writeOutlineChildren(root)
	return root.number
}

func (r *renderer) writeOutlineChildren(parent *outlineNode) {
	for i, child := range parent.children {
		b := r.file.beginCompressedObject(child.number).write("<</Title").writeText(child.Title).
			write("/Parent ").writeRef(parent.number)
		if i > 0 {
			b.write("/Prev ").writeRef(parent.children[i-1].number)
		}
		if i+1 < len(parent.children) {
			b.write("/Next ").writeRef(parent.children[i+1].number)
		}
		r.writeDestination(b, child.To)
		child.writeChildRange(b, -len(child.children)) // A negative count collapses the node.
		r.writeOutlineChildren(child)
	}
}

// writeChildRange writes /First, /Last and /Count, and closes the node's dictionary.
func (p *outlineNode) writeChildRange(b *buffer, count int) {
	if len(p.children) > 0 {
		b.write("/First ").writeRef(p.children[0].number).
			write("/Last ").writeRef(p.children[len(p.children)-1].number).write("/Count ").writeInt(count)
	}
	b.write(">>")
}
