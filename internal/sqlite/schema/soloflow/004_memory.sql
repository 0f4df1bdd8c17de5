-- Times are Unix microseconds.

CREATE TABLE memory_projects (
    number INTEGER PRIMARY KEY,
    root   TEXT NOT NULL UNIQUE, -- empty for the global scope
    size   INTEGER NOT NULL DEFAULT 0 -- its memories, which a search cannot afford to count
) STRICT;

CREATE TABLE memories (
    id         INTEGER PRIMARY KEY, -- packs project, kind, thread and position: see memory/address.go
    project    INTEGER NOT NULL REFERENCES memory_projects,
    key        TEXT NOT NULL,
    tier       TEXT NOT NULL,
    pinned     INTEGER NOT NULL,
    thread     TEXT NOT NULL,
    at         INTEGER NOT NULL,
    base       REAL NOT NULL,
    stability  REAL NOT NULL, -- days
    used_at    INTEGER NOT NULL,
    uses       INTEGER NOT NULL,
    fades_at   INTEGER NOT NULL, -- follows from the curve, so that fading needs no sweep
    runs       INTEGER NOT NULL, -- the workflows that an outcome stands for; 0 for a note
    digest     INTEGER NOT NULL, -- the same for duplicates
    text       TEXT NOT NULL,
    inputs     TEXT NOT NULL, -- JSON: an outcome's inputs, null where its runs differed
    definition TEXT NOT NULL, -- JSON, if the memory is a learned template
    UNIQUE (project, key)
) STRICT;

CREATE INDEX memories_by_thread ON memories (project, thread) WHERE thread != '';
CREATE INDEX memories_by_time ON memories (project, at);
CREATE INDEX memories_by_digest ON memories (project, digest);
CREATE INDEX memories_by_strength ON memories (project, runs = 0, fades_at);
CREATE INDEX memories_semantic ON memories (project, runs = 0, fades_at) WHERE tier = 'semantic';
CREATE INDEX memories_templates ON memories (project, at) WHERE definition != '';

-- The table keeps its own copy of the words, which lets it erase them for good.
CREATE VIRTUAL TABLE memory_words USING fts5 (words, tokenize = 'porter ascii', columnsize = 0);
INSERT INTO memory_words (memory_words, rank) VALUES ('secure-delete', 1);
CREATE VIRTUAL TABLE memory_vocabulary USING fts5vocab (memory_words, instance);

-- The last finished workflow that has become an episode.
CREATE TABLE memory_cursor (seq INTEGER NOT NULL) STRICT;
INSERT INTO memory_cursor VALUES (0);
