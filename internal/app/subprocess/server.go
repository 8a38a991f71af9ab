package subprocess

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
)

// Server is the subprocess's end of the protocol. The zero value has no methods.
type Server struct {
	handlers map[string]func(request any, send func(response any)) error
}

// HandleStream registers handler for method. Each response that handler passes to send is delivered at once, and so
// survives a later crash.
func (s *Server) HandleStream[Request, Response any](
	method Method[Request, Response], handler func(request Request, send func(Response)) error,
) {
	if s.handlers == nil {
		s.handlers = map[string]func(any, func(any)) error{}
	}
	s.handlers[method.name] = func(request any, send func(any)) error {
		return handler(request.(Request), func(response Response) { send(response) })
	}
}

// Handle registers handler for a method that has one response.
func (s *Server) Handle[Request, Response any](method Method[Request, Response], handler func(Request) Response) {
	s.HandleStream(method, func(request Request, send func(Response)) error {
		send(handler(request))
		return nil
	})
}

// Serve runs each request from input in its own goroutine. It returns when the parent closes input or dies, even if a
// handler never returns, and the process must then exit.
func (s *Server) Serve(input io.Reader, output io.Writer) error {
	decoder, encoder := gob.NewDecoder(input), gob.NewEncoder(frameWriter{output})
	for {
		var request message
		if err := decoder.Decode(&request); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		go func() {
			end := message{CallID: request.CallID, IsEnd: true}
			if err := s.dispatch(request, encoder); err != nil {
				end.Error = err.Error()
			}
			_ = encoder.Encode(end) // It fails only if the parent is gone.
		}()
	}
}

func (s *Server) dispatch(request message, encoder *gob.Encoder) error {
	handler := s.handlers[request.Method]
	if handler == nil {
		return fmt.Errorf("the subprocess has no method %q", request.Method)
	}
	return handler(request.Payload, func(response any) {
		if err := encoder.Encode(message{CallID: request.CallID, Payload: response}); err != nil {
			panic(err) // The parent is gone, or the response's type is not encodable.
		}
	})
}
