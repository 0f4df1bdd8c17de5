-- What a reader has worked out from the turns, in batches of 64 ids: see recall/derived.go.
-- It can always be worked out again.
CREATE TABLE derived (
    batch   INTEGER PRIMARY KEY, -- turns.id / 64
    through INTEGER NOT NULL,    -- the last id that had been given out in it
    seal    INTEGER NOT NULL,    -- a checksum of the reader's edition and the data
    data    BLOB NOT NULL        -- compressed
) STRICT;

-- A batch goes in the transaction that changes or forgets anything that it was made from.
CREATE TRIGGER derived_from_text AFTER DELETE ON workings
BEGIN
    DELETE FROM derived WHERE batch = old.turn / 64;
END;

CREATE TRIGGER derived_from_turns AFTER UPDATE OF copy, rewound ON turns
WHEN (old.copy, old.rewound) != (new.copy, new.rewound)
BEGIN
    DELETE FROM derived WHERE batch = old.id / 64;
END;

CREATE TRIGGER derived_from_sessions AFTER UPDATE OF dir, project, opening ON sessions
WHEN (old.dir, old.project, old.opening) != (new.dir, new.project, new.opening)
BEGIN
    DELETE FROM derived WHERE batch IN (SELECT id / 64 FROM turns WHERE session = old.id);
END;
