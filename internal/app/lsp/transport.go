package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// standardStreams joins standard input and output, which stay open until the process exits.
type standardStreams struct {
	io.Reader
	io.Writer
}

func (standardStreams) Close() error { return nil }

// tolerantStream answers a malformed message with an error and reads on, where the library would close the connection.
type tolerantStream struct {
	jsonrpc2.Stream
	log io.Writer
}

func (s *tolerantStream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, length, err := s.Stream.Read(ctx)
		if !errors.Is(err, jsonrpc2.ErrParse) && !errors.Is(err, jsonrpc2.ErrInvalidRequest) {
			return message, length, err
		}
		fmt.Fprintln(s.log, "ignoring a malformed message:", err)
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, err)); err != nil {
			return nil, 0, err
		}
	}
}

// protocolCodec encodes the protocol's union types.
type protocolCodec struct{}

func (protocolCodec) Marshal(value any) ([]byte, error) { return protocol.Marshal(value) }
func (protocolCodec) Unmarshal(data []byte, target any) error {
	return protocol.Unmarshal(data, target)
}
