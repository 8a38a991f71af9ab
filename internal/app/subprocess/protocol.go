// Package subprocess calls methods in another copy of the program, over its standard input and output. Go can neither
// replace the code of a running process nor stop a function, so recompiled rules, probes and mutants run this way.
package subprocess

import (
	"bufio"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"
	"slices"
)

// CommandName is the hidden command that runs a [Server].
const CommandName = "subprocess"

// Method names a procedure and the types of its request and responses, which must be encodable by encoding/gob.
type Method[Request, Response any] struct{ name string }

// NewMethod declares a method. name must be unique in the program.
func NewMethod[Request, Response any](name string) Method[Request, Response] {
	gob.Register(*new(Request))
	gob.Register(*new(Response))
	return Method[Request, Response]{name}
}

// A message is a request, one of its responses, or the end of its responses.
type message struct {
	CallID  uint64
	Method  string
	Payload any
	// IsEnd marks the last message of a call, which has no Payload. Error is the handler's, or "".
	IsEnd bool
	Error string
}

// Rules and main packages may print to standard output too. Each write of the protocol is therefore a frame:
// frameMarker, a 32-bit length and the data.
const frameMarker = "\x00rulebook\x00"

type frameWriter struct{ output io.Writer }

func (w frameWriter) Write(data []byte) (int, error) {
	header := binary.BigEndian.AppendUint32([]byte(frameMarker), uint32(len(data)))
	// os.File serializes writes, so a rule's output cannot appear inside a single one.
	if _, err := w.output.Write(slices.Concat(header, data)); err != nil {
		return 0, err
	}
	return len(data), nil
}

// frameReader reads the data of the frames in input, and copies all other bytes to log.
type frameReader struct {
	input *bufio.Reader
	log   io.Writer
	// remaining is the number of unread bytes in the current frame.
	remaining int
}

func (r *frameReader) Read(buffer []byte) (int, error) {
	for r.remaining == 0 {
		if err := r.skipToFrame(); err != nil {
			return 0, err
		}
	}
	count, err := r.input.Read(buffer[:min(len(buffer), r.remaining)])
	r.remaining -= count
	return count, err
}

// skipToFrame consumes input up to the next NUL byte, and the frame header if one starts there.
func (r *frameReader) skipToFrame() error {
	text, err := r.input.ReadSlice(frameMarker[0])
	if err == nil {
		text = text[:len(text)-1]
	}
	if len(text) > 0 {
		_, _ = r.log.Write(text) // A failing log must not fail the call.
	}
	if errors.Is(err, bufio.ErrBufferFull) {
		return nil
	} else if err != nil {
		return err
	}
	const markerRest = len(frameMarker) - 1
	header, err := r.input.Peek(markerRest + 4)
	if err != nil || string(header[:markerRest]) != frameMarker[1:] {
		return err
	}
	r.remaining = int(binary.BigEndian.Uint32(header[markerRest:]))
	_, err = r.input.Discard(len(header))
	return err
}
