package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"soloflow.invalid/soloflow.git/engine"
	"soloflow.invalid/soloflow.git/engine/def"
	"soloflow.invalid/soloflow.git/internal/app"
	"soloflow.invalid/soloflow.git/internal/fault"
	"soloflow.invalid/soloflow.git/internal/prose"
)

func (c *cli) decideCommand(approve bool) *cobra.Command {
	answer := app.Answer{Approve: approve}
	cmd := &cobra.Command{
		Use:     "approve ID STEP",
		Short:   "Say yes to a step that waits for a person, and continue the run",
		Example: "  soloflow-mcp approve c41d09e2 ship",
		Args:    cobra.ExactArgs(2),
	}
	if !approve {
		cmd.Use, cmd.Short = "reject ID STEP", "Say no to a step that waits for a person, which fails it"
		cmd.Example = `  soloflow-mcp reject c41d09e2 ship --reason "the notes are wrong"`
	}
	cmd.Flags().StringVar(&answer.Reason, "reason", "", "why, for the audit log and the agent")
	yes := cmd.Flags().Bool("yes", false, "do not ask")
	wait := waitFlag(cmd, "return after this long, and leave it running")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		q, err := c.app.Question(cmd.Context(), args[0], args[1])
		if err != nil {
			return err
		}
		p := c.newPage()
		p.line("%s", bold.of(q.Text))
		for _, given := range q.Given {
			p.section(given.Name, given.Text)
		}
		fmt.Fprintln(c.stderr, p)
		// The question that the person saw may have been the earlier one.
		if approve && q.Repeated() && isTerminal(c.stdin) {
			if err := c.confirm(cmd.Context(), "This step has asked before. Approve it as it stands now?", *yes); err != nil {
				return err
			}
		}

		answer.WaitSeconds = wait()
		err = c.follow(cmd.Context(), q.WorkflowID, func(w app.Waiter) (app.Status, error) { return c.app.Decide(cmd.Context(), w, q, answer) })
		if _, decided := errors.AsType[exitStatus](err); decided {
			return nil // the decision stands, however the run went on
		}
		return err
	}
	return cmd
}

func (c *cli) trustCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trust ID|TEMPLATE",
		Short: "Read a workflow, and let SoloFlow start its commands and sub-agents",
		Long: `Read a workflow, and let SoloFlow start its commands and sub-agents.

They then run as you, outside any agent's prompts and sandbox. Trust in a workflow covers its
definition, inputs and folder, and ends when it is amended. Trust in a template covers that exact
text in this folder, with any inputs.`,
		Example: "  soloflow-mcp trust c41d09e2",
		Args:    cobra.ExactArgs(1),
	}
	yes := cmd.Flags().Bool("yes", false, "do not ask")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		result, err := c.trust(cmd.Context(), args[0], *yes)
		if err != nil {
			return err
		}
		return c.print(result, func(p *page) {
			p.line("Trusted.")
			p.advice(app.Advice{Next: result.Next})
		})
	}
	return cmd
}

// trust shows a workflow or a template, and trusts it on a yes.
func (c *cli) trust(ctx context.Context, name string, yes bool) (app.TrustResult, error) {
	return c.app.Trust(ctx, name, func(shown app.TrustResult) error {
		out := c.stdout
		if c.json {
			out = c.stderr
		}
		fmt.Fprintf(out, "%s\nFolder: %s\n", plain(shown.Definition), plain(shown.Dir))
		return c.confirm(ctx, "Let SoloFlow run this as you, outside any sandbox?", yes)
	})
}

func (c *cli) auditCommand() *cobra.Command {
	var filter engine.AuditFilter
	cmd := &cobra.Command{
		Use:   "audit [ID]",
		Short: "Show who did what: every transition, decision and refusal",
		Example: `  soloflow-mcp audit c41d09e2
  soloflow-mcp audit --action policy_violation --principal ci`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				filter.WorkflowID = args[0]
			}
			result, err := c.app.Audit(cmd.Context(), filter)
			if err != nil {
				return err
			}
			return c.print(result, func(p *page) {
				rows := make([][]any, len(result.Entries))
				for i, e := range result.Entries {
					action := styled{text: e.Action}
					if !e.Success {
						action.style = red
					}
					rows[i] = []any{dim.of(localTime(e.At, time.DateTime)), e.Principal + "/" + e.Via, e.WorkflowID, action, prose.Fit(e.StepID, 30), e.Details}
				}
				if p.table(rows); len(rows) == 0 {
					p.line("No entries match.")
				}
			})
		},
	}
	cmd.Flags().StringVar(&filter.WorkflowID, "workflow", "", "only those of the workflow `ID`")
	cmd.Flags().StringVar(&filter.StepID, "step-id", "", "only those of `STEP`")
	cmd.Flags().StringVar(&filter.Principal, "principal", "", "only those of the principal `NAME`")
	cmd.Flags().StringVar(&filter.Action, "action", "", "only those with this action, such as step_failed")
	cmd.Flags().IntVar(&filter.Limit, "limit", 100, "the last so many")
	return cmd
}

func (c *cli) pruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Delete old finished workflows with their outputs and traces",
		Long: `Delete old finished workflows with their outputs and traces.

Nothing else ever deletes one. Open workflows, memories and the audit log stay.`,
		Example: "  soloflow-mcp prune --older-than 90d",
		Args:    cobra.NoArgs,
	}
	age := cmd.Flags().String("older-than", "30d", "an `AGE` such as 90d or 12h; 0 for all that have finished")
	yes := cmd.Flags().Bool("yes", false, "do not ask")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		older, err := parseAge(*age)
		if err != nil {
			return err
		}
		before := c.env.Now().Add(-older)
		result, err := c.app.Prunable(cmd.Context(), before)
		if err == nil && result.Count > 0 {
			if err = c.confirm(cmd.Context(), fmt.Sprintf("Delete %d finished workflows for good?", result.Count), *yes); err == nil {
				result, err = c.app.Prune(cmd.Context(), before)
			}
		}
		if err != nil {
			return err
		}
		return c.print(result, func(p *page) { p.line("Deleted %d finished workflows older than %s.", result.Count, *age) })
	}
	return cmd
}

func parseAge(text string) (time.Duration, error) {
	age, err := time.ParseDuration(text)
	if number, ok := strings.CutSuffix(text, "d"); ok {
		var days float64
		days, err = strconv.ParseFloat(number, 64)
		age = def.Seconds(days * 24 * 60 * 60)
	}
	if err != nil || age < 0 {
		return 0, fault.New(fault.Invalid, "%q is not an age", text).WithHint("write one such as 90d, 12h or 0")
	}
	return age, nil
}
