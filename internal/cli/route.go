package cli

import "github.com/spf13/cobra"

func (c *cli) routeCommands() []*cobra.Command { return nil }
