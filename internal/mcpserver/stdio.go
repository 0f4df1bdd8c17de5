package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"
)

// stdio carries lines between the client and the library's dispatcher. The
// library's own transport parses each line five more times and passes it through
// three goroutines, which takes longer than storing a step.
type stdio struct {
	mcp  *server.MCPServer
	in   *bufio.Reader
	stop context.CancelCauseFunc

	// serving is read-locked for each message, so that its write lock waits for them all.
	serving sync.RWMutex
	dialogs sync.Map // by the id of the request that opened one: where its answer goes

	writing sync.Mutex
	out     *json.Encoder
}

// serveStdio returns when the input or ctx has ended, and the calls that this cancels have too.
func serveStdio(ctx context.Context, dispatcher *server.MCPServer, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	s := &stdio{mcp: dispatcher, in: bufio.NewReaderSize(in, 64<<10), out: json.NewEncoder(out), stop: stop}
	session := server.NewInProcessSessionWithHandlers("stdio", nil, s, nil)
	if err := dispatcher.RegisterSession(ctx, session); err != nil {
		return err
	}
	go s.read(dispatcher.WithContext(ctx, session)) // a read cannot be cancelled; it ends with the process
	for ctx.Err() == nil {
		select {
		case notification := <-session.ClientNotifications():
			s.send(notification)
		case <-ctx.Done():
		}
	}
	s.serving.Lock()
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// read serves each line itself, since most calls are over before another
// thread could wake. One that takes longer loses the input to a new reader.
func (s *stdio) read(ctx context.Context) {
	const quick = 2 * time.Millisecond
	for reading := true; reading; {
		line, err := s.in.ReadBytes('\n')
		s.serving.RLock()
		if err != nil {
			s.stop(err)
		}
		relief := time.AfterFunc(quick, func() { s.read(ctx) })
		s.serve(ctx, line)
		reading = relief.Stop() && err == nil
		s.serving.RUnlock()
	}
}

func (s *stdio) serve(ctx context.Context, line []byte) {
	if len(bytes.TrimSpace(line)) == 0 || s.closeDialog(line) {
		return
	}
	if response := s.mcp.HandleMessage(ctx, line); response != nil {
		s.send(response)
	}
}

func (s *stdio) send(message any) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.out.Encode(message); err != nil {
		s.stop(err)
	}
}

// Elicit opens a dialog in a client of the 2025 era, and waits as long as its
// user takes. An error counts as a dismissal, because the call that asks has
// stored its change already and must still report it.
func (s *stdio) Elicit(ctx context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	id, answer := rand.Text(), make(chan string, 1)
	s.dialogs.Store(id, answer)
	defer s.dialogs.Delete(id)
	s.send(mcp.JSONRPCRequest{JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(id), Request: request.Request, Params: request.Params})
	select {
	case raw := <-answer:
		var result mcp.ElicitationResult
		if json.Unmarshal([]byte(raw), &result) != nil {
			result.Action = mcp.ElicitationResponseActionCancel
		}
		return &result, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// closeDialog reports whether line is a response, and passes it to the dialog that waits for it.
func (s *stdio) closeDialog(line []byte) bool {
	if gjson.GetBytes(line, "method").Exists() || !json.Valid(line) {
		return false
	}
	if answer, open := s.dialogs.LoadAndDelete(gjson.GetBytes(line, "id").Str); open {
		answer.(chan string) <- gjson.GetBytes(line, "result").Raw
	}
	return gjson.GetBytes(line, "result").Exists() || gjson.GetBytes(line, "error").Exists()
}
