package cli

import "github.com/spf13/cobra"

func (c *cli) workflowCommands() []*cobra.Command { return nil }
