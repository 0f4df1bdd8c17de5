-- What a session's turns add up to, so that a report need not visit them. Null while none counts.
ALTER TABLE sessions ADD COLUMN first_started INTEGER;
ALTER TABLE sessions ADD COLUMN last_started INTEGER;
ALTER TABLE sessions ADD COLUMN last_ended INTEGER;
ALTER TABLE sessions ADD COLUMN requests INTEGER;
UPDATE sessions SET (first_started, last_started, last_ended, requests) =
    (SELECT min(started), max(started), max(ended), sum(asked) FROM work WHERE session = sessions.id);

CREATE INDEX sessions_by_time ON sessions (last_started, first_started);
CREATE INDEX sessions_by_project ON sessions (project) WHERE opening != '';

-- Of an agent that has several, unless it is the usual one.
ALTER TABLE sessions ADD COLUMN profile TEXT NOT NULL DEFAULT '';

-- Exclusions take short ids too, so they are applied again.
UPDATE state SET exclusions = 0;
