// Command soloflow-mcp is SoloFlow: an MCP server on stdio, and a command line
// over the same calls.
package main

import (
	"os"

	"soloflow.invalid/soloflow.git/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
