package pdf

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
)

// output writes objects sequentially, and records where each is.
type output struct {
	writer *bufio.Writer
	// hash covers everything written, and gives the file's ID.
	hash   hash.Hash
	offset int64
	// locations is keyed by object number.
	locations map[int]location
	// err is the first write error.
	err error
}

// location is an entry of the cross-reference table: a file offset, or an object stream's number and an index in it.
type location struct {
	kind           byte
	offsetOrStream int64
	index          int
}

// The kinds of location. The zero value is a free entry.
const locationInFile, locationInStream = 1, 2

func newOutput(w io.Writer, version string) *output {
	o := &output{writer: bufio.NewWriterSize(w, 64<<10), hash: sha256.New(), locations: map[int]location{}}
	o.write([]byte("%PDF-" + version + "\n%\xE2\xE3\xCF\xD3\n"))
	return o
}

func (o *output) write(data []byte) {
	_, err := o.writer.Write(data)
	o.hash.Write(data)
	o.offset, o.err = o.offset+int64(len(data)), cmp.Or(o.err, err)
}

// writeObject writes obj, whose stream must be compressed already.
func (o *output) writeObject(number int, obj *object) {
	o.locations[number] = location{kind: locationInFile, offsetOrStream: o.offset}
	header := new(buffer).writeInt(number).write("0 obj\n<<").write(string(obj.entries))
	if obj.stream == nil {
		o.write(*header.write(">>\nendobj\n"))
		return
	}
	o.write(*header.write("/Length ").writeInt(len(obj.stream)).write(">>\nstream\n"))
	o.write(obj.stream)
	o.write([]byte("\nendstream\nendobj\n"))
}

func (o *output) formatTrailer(size, catalog, info int) []byte {
	return fmt.Appendf(nil, "/Size %d/Root %d 0 R/Info %d 0 R/ID[<%x><%[4]x>]", size, catalog, info,
		o.hash.Sum(nil)[:16])
}

// writeCrossReferenceStream writes the cross-reference stream as the object number, which must be the last.
func (o *output) writeCrossReferenceStream(number, catalog, info int) {
	o.locations[0] = location{index: 0xFFFF}
	o.locations[number] = location{kind: locationInFile, offsetOrStream: o.offset}
	var table []byte
	for i := range number + 1 {
		l := o.locations[i]
		table = append(table, l.kind)
		for shift := 32; shift >= 0; shift -= 8 {
			table = append(table, byte(l.offsetOrStream>>shift))
		}
		table = append(table, byte(l.index>>8), byte(l.index))
	}
	entries := append(buffer("/Type/XRef/W[1 5 2]"+flateFilter), o.formatTrailer(number+1, catalog, info)...)
	o.writeObject(number, &object{entries: entries, stream: deflate(table)})
}

// writeCrossReferenceTable writes the table and trailer of PDF 1.3, for the objects numbered below size.
func (o *output) writeCrossReferenceTable(size, catalog, info int) {
	table := fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", size)
	for number := 1; number < size; number++ {
		table = fmt.Appendf(table, "%010d 00000 n \n", o.locations[number].offsetOrStream)
	}
	o.write(fmt.Appendf(table, "trailer\n<<%s>>\n", o.formatTrailer(size, catalog, info)))
}
