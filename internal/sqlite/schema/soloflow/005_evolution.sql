-- Patterns are not stored. They are mined from recall's index each time, so a
-- session that is forgotten there is forgotten here.

CREATE TABLE evolution (
    cleared  INTEGER NOT NULL, -- nothing from before this time is observed
    observed INTEGER NOT NULL  -- the last of the engine's outcomes that has been taken in
) STRICT;
INSERT INTO evolution VALUES (0, 0);

-- The spans between `begin` and `end`, and the sessions that were saved as skills.
CREATE TABLE skill_marks (
    id      INTEGER PRIMARY KEY,
    name    TEXT NOT NULL,
    dir     TEXT NOT NULL,
    session TEXT NOT NULL, -- empty if the client did not say
    began   INTEGER NOT NULL,
    ended   INTEGER
) STRICT;

-- The latest finished workflows of each shape.
CREATE TABLE observed_workflows (
    id          TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL,
    project     TEXT NOT NULL,
    ended       INTEGER NOT NULL,
    failures    TEXT NOT NULL, -- JSON: the error of each step that failed, by id
    definition  TEXT NOT NULL  -- JSON, masked
) STRICT;
CREATE INDEX observed_workflows_by_shape ON observed_workflows (fingerprint, ended);
CREATE INDEX observed_workflows_by_time ON observed_workflows (ended);

CREATE TABLE skill_dismissals (
    keys TEXT PRIMARY KEY, -- JSON: what identifies the routine
    at   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE skills (
    name        TEXT PRIMARY KEY,
    description TEXT NOT NULL,
    keys        TEXT NOT NULL,
    installed   INTEGER NOT NULL,
    evidence    TEXT NOT NULL, -- JSON, as it stood then
    files       TEXT NOT NULL  -- JSON: the digest of what was written, by path
) STRICT, WITHOUT ROWID;

-- The runs of each skill's template.
CREATE TABLE skill_runs (
    workflow TEXT PRIMARY KEY,
    skill    TEXT NOT NULL,
    ended    INTEGER NOT NULL,
    failed   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
-- By quarter of an hour, which lies within one day in every time zone.
CREATE INDEX skill_runs_by_time ON skill_runs (skill, ended / 900000000, ended, failed);
