// Command soloflow-mcp is SoloFlow: an MCP server on stdio, and a command line
// over the same calls.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"soloflow.invalid/soloflow.git/internal/app"
	"soloflow.invalid/soloflow.git/internal/cli"
)

func main() { os.Exit(run()) }

func run() int {
	env, err := app.ProcessEnv()
	if err != nil {
		refusal := app.Refuse(err)
		fmt.Fprintf(os.Stderr, "error: %s\nhint: %s\n", refusal.Error, refusal.Hint)
		return 1
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return cli.Main(ctx, env, os.Args[1:])
}
