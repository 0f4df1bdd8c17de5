-- Times are Unix microseconds.

CREATE TABLE workflows (
    number        INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE
) STRICT;
