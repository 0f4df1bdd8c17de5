package cli

import "github.com/spf13/cobra"

func (c *cli) uiCommands() []*cobra.Command { return nil }
