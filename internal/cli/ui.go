package cli

import (
	"fmt"
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"

	"soloflow.invalid/soloflow.git/engine/proc"
	"soloflow.invalid/soloflow.git/internal/web"
)

func (c *cli) uiCommands() []*cobra.Command {
	var port uint16
	var open bool
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Serve a page of your work, workflows and skill proposals",
		Long: `Serves a read-only page on 127.0.0.1 until Ctrl-C, and prints its address.

The address holds a token made for this run. Whoever has it, on this machine, can read the page.`,
		Example: `  soloflow-mcp ui --open
  soloflow-mcp ui --port 7070 --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			server, err := web.Listen(cmd.Context(), c.app, port)
			if err != nil {
				return err
			}
			result := struct {
				URL string `json:"url"`
			}{server.URL()}
			if err := c.print(result, func(p *page) { p.line("%s", bold.of(result.URL)) }); err != nil {
				return err
			}
			if isTerminal(c.stderr) {
				fmt.Fprintln(c.stderr, "The page is served until you press Ctrl-C.")
			}
			if open {
				if err := openBrowser(server.OneTimeURL()); err != nil {
					fmt.Fprintf(c.stderr, "No browser could be started (%v). Open the address yourself.\n", err)
				}
			}
			return server.Serve(cmd.Context())
		},
	}
	cmd.Flags().Uint16Var(&port, "port", 0, "listen on `PORT` instead of a free one")
	cmd.Flags().BoolVar(&open, "open", false, "open the page in the default browser")
	return []*cobra.Command{cmd}
}

// openBrowser detaches the opener, since Ctrl-C must not close a browser that it started.
func openBrowser(url string) error {
	name := "xdg-open"
	switch runtime.GOOS {
	case "darwin":
		name = "open"
	case "windows":
		name = "explorer"
	}
	opener, err := exec.LookPath(name)
	if err != nil {
		return err
	}
	return proc.Detach(opener, url)
}
