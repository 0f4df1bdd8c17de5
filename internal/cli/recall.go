package cli

import "github.com/spf13/cobra"

func (c *cli) recallCommands() []*cobra.Command { return nil }
