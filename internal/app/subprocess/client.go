package subprocess

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"time"
)

// ErrExited is wrapped by the error of a call whose subprocess crashed or was killed.
var ErrExited = errors.New("the subprocess exited")

// Client calls methods in a subprocess. It starts the subprocess for the first call, and again after it has exited.
// Calls may be concurrent.
type Client struct {
	Executable string
	// Env holds additional environment variables, as "NAME=value".
	Env []string
	// Log, if set, receives what the subprocess prints. It must be safe for concurrent use.
	Log io.Writer

	mu       sync.Mutex
	process  *process
	isClosed bool
}

// A process is one run of the subprocess.
type process struct {
	command *exec.Cmd
	encoder *gob.Encoder
	// exited is closed after the last message has been delivered and exitError has been set.
	exited    chan struct{}
	exitError error

	mu         sync.Mutex
	lastCallID uint64
	receivers  map[uint64]func(message)
}

// Stream calls method, and passes each response to receive until the handler returns or the subprocess exits.
// Canceling ctx kills the subprocess, which is the only way to stop a handler.
func (c *Client) Stream[Request, Response any](
	ctx context.Context, method Method[Request, Response], request Request, receive func(Response),
) error {
	p, err := c.ensureProcess()
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, p.kill)()
	end := make(chan string, 1)
	callID := p.addReceiver(func(m message) {
		if m.IsEnd {
			end <- m.Error
		} else {
			receive(m.Payload.(Response))
		}
	})
	if err := p.encoder.Encode(message{CallID: callID, Method: method.name, Payload: request}); err != nil {
		p.kill()
	}
	var handlerError string
	select {
	case handlerError = <-end:
	case <-p.exited:
		if len(end) == 0 {
			return cmp.Or(ctx.Err(), p.exitError)
		}
		handlerError = <-end
	}
	if handlerError != "" {
		return errors.New(handlerError)
	}
	return nil
}

// Call is Stream for a method that has one response.
func (c *Client) Call[Request, Response any](
	ctx context.Context, method Method[Request, Response], request Request,
) (response Response, err error) {
	err = c.Stream(ctx, method, request, func(received Response) { response = received })
	return response, err
}

// Close kills the subprocess and waits for it. Pending and later calls fail.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.isClosed = true; c.process != nil {
		c.process.kill()
		<-c.process.exited
	}
}

func (c *Client) ensureProcess() (_ *process, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.isClosed {
		return nil, ErrExited
	}
	if c.process == nil || c.process.hasExited() {
		c.process, err = c.startProcess()
	}
	return c.process, err
}

func (c *Client) startProcess() (*process, error) {
	command := exec.Command(c.Executable, CommandName)
	command.Env, command.Stderr, command.WaitDelay = append(command.Environ(), c.Env...), c.Log, time.Second
	input, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	p := &process{
		command: command, encoder: gob.NewEncoder(input),
		exited: make(chan struct{}), receivers: map[uint64]func(message){},
	}
	go p.deliverMessages(&frameReader{input: bufio.NewReader(output), log: cmp.Or(c.Log, io.Discard)})
	return p, nil
}

func (p *process) addReceiver(receive func(message)) (callID uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lastCallID++
	p.receivers[p.lastCallID] = receive
	return p.lastCallID
}

// deliverMessages passes each message in output to its call's receiver, and reaps the process when output ends.
func (p *process) deliverMessages(output io.Reader) {
	for decoder := gob.NewDecoder(output); ; {
		var m message
		if decoder.Decode(&m) != nil {
			break
		}
		p.mu.Lock()
		receive := p.receivers[m.CallID]
		if m.IsEnd {
			delete(p.receivers, m.CallID)
		}
		p.mu.Unlock()
		if receive != nil {
			receive(m)
		}
	}
	p.kill()
	_ = p.command.Wait() // ProcessState describes the outcome.
	p.exitError = fmt.Errorf("%w (%v)", ErrExited, p.command.ProcessState)
	close(p.exited)
}

func (p *process) kill() { _ = p.command.Process.Kill() } // It may have exited already.

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}
