CREATE TABLE audit (
    seq         INTEGER PRIMARY KEY,
    at          INTEGER NOT NULL,
    principal   TEXT NOT NULL,
    via         TEXT NOT NULL, -- the MCP client, "cli" or "worker"
    action      TEXT NOT NULL,
    workflow_id TEXT NOT NULL,
    step_id     TEXT NOT NULL,
    details     TEXT NOT NULL
) STRICT;
CREATE INDEX audit_by_workflow ON audit (workflow_id);

CREATE TRIGGER audit_is_not_updated BEFORE UPDATE ON audit BEGIN SELECT raise(ABORT, 'the audit log is append-only'); END;
CREATE TRIGGER audit_is_not_deleted BEFORE DELETE ON audit BEGIN SELECT raise(ABORT, 'the audit log is append-only'); END;

-- What all workflows used on each local day, for the daily budget.
CREATE TABLE spending (
    day           TEXT PRIMARY KEY,
    input_tokens  INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost_usd      REAL NOT NULL
) STRICT, WITHOUT ROWID;
