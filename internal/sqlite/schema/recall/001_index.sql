-- Times are Unix milliseconds. All text is masked before it gets here.

CREATE TABLE sessions (
    id        INTEGER PRIMARY KEY,
    key       INTEGER NOT NULL UNIQUE,  -- a hash of agent and name
    agent     TEXT NOT NULL,
    name      TEXT NOT NULL,            -- the agent's own id
    dir       TEXT NOT NULL DEFAULT '',
    root      TEXT NOT NULL DEFAULT '', -- of its repository
    project   TEXT NOT NULL DEFAULT '',
    workspace TEXT NOT NULL DEFAULT '',
    surface   TEXT NOT NULL DEFAULT '',
    title     TEXT NOT NULL DEFAULT '', -- as the agent stored it
    opening   TEXT NOT NULL DEFAULT ''  -- of its first request; with none it is not listed
) STRICT;

-- A log, or a database of logs. No path is kept, since that would outlast `forget`.
CREATE TABLE sources (
    id        INTEGER PRIMARY KEY,        -- a hash of agent and name
    stamp     INTEGER NOT NULL,
    session   INTEGER,
    ignored   INTEGER NOT NULL DEFAULT 0, -- its session was forgotten
    inside    INTEGER,                    -- the database that holds it
    gone      INTEGER NOT NULL DEFAULT 0, -- the agent has deleted it
    skipped   INTEGER NOT NULL DEFAULT 0, -- damaged records
    unknown   INTEGER NOT NULL DEFAULT 0, -- its format
    delegated INTEGER NOT NULL DEFAULT 0,
    began     INTEGER NOT NULL DEFAULT 0,
    ended     INTEGER NOT NULL DEFAULT 0,
    replaces  INTEGER                     -- the position from which it supersedes the session's older logs
) STRICT;
CREATE INDEX sources_by_session ON sources (session);

-- Apart from sources, which every question reads whole.
CREATE TABLE cursors (
    source INTEGER PRIMARY KEY,
    cursor BLOB NOT NULL
) STRICT;

CREATE TABLE turns (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    source   INTEGER NOT NULL,
    seq      INTEGER NOT NULL,
    session  INTEGER NOT NULL,
    key      INTEGER,                    -- equal in every copy of the turn
    position INTEGER NOT NULL,
    digest   INTEGER NOT NULL,
    started  INTEGER NOT NULL,
    ended    INTEGER NOT NULL,
    asked    INTEGER NOT NULL,           -- false in a sub-agent's log
    answered INTEGER NOT NULL,
    aside    INTEGER NOT NULL,           -- it only put a question to recall
    ending   TEXT NOT NULL,
    copy     INTEGER NOT NULL DEFAULT 0, -- another turn with this key is the original
    rewound  INTEGER NOT NULL DEFAULT 0, -- a later log supersedes it
    UNIQUE (source, seq)
) STRICT;
-- Totals are counted from this index alone.
CREATE INDEX turns_by_session ON turns (session, started, ended, asked, copy, rewound);
CREATE INDEX turns_by_key ON turns (key);

-- The turns that count: each once, and none that was taken back.
CREATE VIEW work AS SELECT * FROM turns WHERE NOT copy AND NOT rewound;

-- A turn's text is in three tables, so that totals and reports each read few pages.
CREATE TABLE requests (
    turn     INTEGER PRIMARY KEY,
    request  TEXT NOT NULL,
    files    TEXT NOT NULL, -- one on each line
    todos    TEXT,          -- JSON; null if the turn left the plan alone
    question TEXT NOT NULL
) STRICT;

CREATE TABLE answers (
    turn     INTEGER PRIMARY KEY,
    closing  TEXT NOT NULL, -- of a log's last turn, to save time; empty means that it is worked out when asked for
    evidence TEXT NOT NULL,
    answer   TEXT NOT NULL
) STRICT;

CREATE TABLE workings (
    turn  INTEGER PRIMARY KEY,
    notes TEXT NOT NULL,
    calls BLOB NOT NULL -- Snappy-compressed JSON: [[start, duration, kind, tool, input, ok, failure, pending], ...]
) STRICT;

CREATE VIRTUAL TABLE turn_words USING fts5 (request, answer, rest, content = '', contentless_delete = 1, tokenize = 'porter ascii');
-- One segment for each batch, and few merges.
INSERT INTO turn_words (turn_words, rank) VALUES ('hashsize', 16777216), ('automerge', 16), ('usermerge', 2), ('crisismerge', 24);
CREATE VIRTUAL TABLE title_words USING fts5 (title, content = '', contentless_delete = 1, tokenize = 'porter ascii');

-- The keys of sessions and turns that must never come back.
CREATE TABLE forgotten (key INTEGER PRIMARY KEY) STRICT;

CREATE TABLE dismissed (action TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TABLE state (
    generation INTEGER NOT NULL, -- rises with every change to the turns
    masking    INTEGER NOT NULL, -- the version of the rules that the text has been through
    exclusions INTEGER NOT NULL, -- a hash of those that have been applied
    residue    INTEGER NOT NULL  -- counts the deletions whose text may still be in the file's bytes
) STRICT;
INSERT INTO state VALUES (0, 0, 0, 0);
