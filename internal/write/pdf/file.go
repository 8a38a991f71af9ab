package pdf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zlib"

	"rulebook/internal/parallel"
)

// object is a dictionary with an optional stream.
type object struct {
	// entries omits the enclosing << >> and /Length.
	entries buffer
	stream  []byte
	// deflate is set if stream still has to be compressed.
	deflate bool
}

// objectStream is a compressed stream of objects. The structure tree has an object for each paragraph and cell, which
// would otherwise be most of the file.
type objectStream struct {
	numbers []int
	index   buffer
	bodies  buffer
	// firstOffset is the offset of bodies in the uncompressed stream. stream replaces both buffers once it is
	// compressed.
	firstOffset int
	stream      []byte
}

// objectsPerStream limits how much a viewer must decompress to read one object.
const objectsPerStream = 500

// file holds the objects of a PDF. Each is in objects, in one of objectStreams, or already written to output.
type file struct {
	output           *output
	objects          map[int]*object
	objectStreams    []*objectStream
	lastObjectNumber int
	// compression is the goroutine that compresses the last full object stream, and freeBuffers are that stream's
	// buffers.
	compression sync.WaitGroup
	freeBuffers [2]buffer
}

// reserveNumber returns the number of a new object.
func (f *file) reserveNumber() int {
	f.lastObjectNumber++
	return f.lastObjectNumber
}

// addObject stores o and returns its object number.
func (f *file) addObject(o object) int {
	number := f.reserveNumber()
	f.putObject(number, o)
	return number
}

// putObject stores o under a reserved number.
func (f *file) putObject(number int, o object) {
	if f.objects == nil {
		f.objects = map[int]*object{}
	}
	f.objects[number] = &o
}

// beginCompressedObject starts an object in an object stream, and returns the buffer to write it to. The object must be
// complete before the next call.
func (f *file) beginCompressedObject(number int) *buffer {
	if len(f.objectStreams) == 0 || len(f.objectStreams[len(f.objectStreams)-1].numbers) == objectsPerStream {
		next := &objectStream{numbers: make([]int, 0, objectsPerStream)}
		f.compression.Wait()
		next.index, next.bodies = f.freeBuffers[0][:0], f.freeBuffers[1][:0]
		f.closeObjectStream()
		f.objectStreams = append(f.objectStreams, next)
	}
	p := f.objectStreams[len(f.objectStreams)-1]
	p.numbers = append(p.numbers, number)
	p.bodies.write("\n")
	p.index.writeInt(number).writeInt(len(p.bodies))
	return &p.bodies
}

// finish writes the remaining objects and the trailer. Object streams are used only if usesObjectStreams is set.
func (f *file) finish(catalog, info int, usesObjectStreams bool) error {
	if usesObjectStreams {
		for number := 1; number <= f.lastObjectNumber; number++ {
			if o := f.objects[number]; o != nil && o.stream == nil {
				f.beginCompressedObject(number).write("<<").write(string(o.entries)).write(">>")
				delete(f.objects, number)
			}
		}
		f.closeObjectStreams()
	} else if len(f.objectStreams) > 0 {
		return errors.New("PDF/X-1a output cannot have links, bookmarks or tags")
	}
	f.compressStreams()
	for number := 1; number <= f.lastObjectNumber; number++ {
		if o := f.objects[number]; o != nil {
			f.output.writeObject(number, o)
		}
	}
	start := f.output.offset
	if usesObjectStreams {
		f.output.writeCrossReferenceStream(f.reserveNumber(), catalog, info)
	} else {
		f.output.writeCrossReferenceTable(f.lastObjectNumber+1, catalog, info)
	}
	f.output.write(fmt.Appendf(nil, "startxref\n%d\n%%%%EOF\n", start))
	return cmp.Or(f.output.err, f.output.writer.Flush())
}

// closeObjectStream compresses the last object stream in the background.
func (f *file) closeObjectStream() {
	if len(f.objectStreams) == 0 {
		return
	}
	p := f.objectStreams[len(f.objectStreams)-1]
	f.compression.Go(func() {
		p.firstOffset, p.stream = len(p.index), deflate(p.index, p.bodies)
		f.freeBuffers, p.index, p.bodies = [2]buffer{p.index, p.bodies}, nil, nil
	})
}

func (f *file) closeObjectStreams() {
	f.compression.Wait()
	f.closeObjectStream()
	f.compression.Wait()
	for _, p := range f.objectStreams {
		o := object{stream: p.stream}
		o.entries.write(flateFilter + "/Type/ObjStm/N ").writeInt(len(p.numbers)).
			write("/First ").writeInt(p.firstOffset)
		container := f.addObject(o)
		for i, number := range p.numbers {
			f.output.locations[number] = location{locationInStream, int64(container), i}
		}
	}
	f.objectStreams = nil
}

// compressStreams compresses each stream that has deflate set.
func (f *file) compressStreams() {
	var pending []*object
	for _, o := range f.objects {
		if o.deflate {
			pending = append(pending, o)
		}
	}
	parallel.For(len(pending), func(i int) {
		pending[i].stream = deflate(pending[i].stream)
		pending[i].entries.write(flateFilter)
	})
}

const flateFilter = "/Filter/FlateDecode"

// A compressor is expensive to allocate, so it is pooled with its buffer.
type compressor struct {
	writer *zlib.Writer
	output bytes.Buffer
}

var compressorPool = sync.Pool{New: func() any {
	// Compared with the default, this level takes two thirds of the time and writes a tenth more bytes.
	const level = 2
	writer, _ := zlib.NewWriterLevel(nil, level)
	return &compressor{writer: writer}
}}

func deflate(parts ...[]byte) []byte {
	c := compressorPool.Get().(*compressor)
	defer compressorPool.Put(c)
	c.output.Reset()
	c.writer.Reset(&c.output)
	// Writing to memory cannot fail.
	for _, part := range parts {
		_, _ = c.writer.Write(part)
	}
	_ = c.writer.Close()
	return bytes.Clone(c.output.Bytes())
}
