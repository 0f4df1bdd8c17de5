-- Times are Unix microseconds.

CREATE TABLE workflows (
    number        INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE,
    name          TEXT NOT NULL,
    dir           TEXT NOT NULL,
    state         TEXT NOT NULL,
    step_count    INTEGER NOT NULL,
    revision      INTEGER NOT NULL, -- raised by every update
    plan_revision INTEGER NOT NULL, -- the revision that last changed the definition
    span_count    INTEGER NOT NULL,
    header        TEXT NOT NULL,    -- JSON
    created_at    INTEGER NOT NULL,
    changed_at    INTEGER NOT NULL, -- of state; a step's progress leaves the indexes alone
    updated_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX workflows_by_state ON workflows (state, changed_at);
CREATE INDEX workflows_by_dir ON workflows (dir, state, changed_at);

CREATE TABLE definitions (
    workflow   INTEGER PRIMARY KEY,
    definition TEXT NOT NULL -- JSON
) STRICT;

-- A step that has no row is pending. The key keeps a workflow's steps together
-- without an index: workflow << 28 | step's index << 14 | copy.
CREATE TABLE steps (
    key      INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL,
    state    TEXT NOT NULL,
    record   TEXT NOT NULL, -- JSON
    output   TEXT           -- JSON; last, so that reading the rest does not page it in
) STRICT;

-- Each time a workflow finished. Readers keep a cursor into it, so rows are never deleted.
CREATE TABLE outcomes (
    seq         INTEGER PRIMARY KEY,
    workflow_id TEXT NOT NULL,
    ended_at    INTEGER NOT NULL
) STRICT;

CREATE TABLE trusted_templates (
    digest TEXT NOT NULL,
    dir    TEXT NOT NULL,
    PRIMARY KEY (digest, dir)
) STRICT, WITHOUT ROWID;
