CREATE TABLE span_rows (
    key        INTEGER PRIMARY KEY, -- workflow << 28 | the span's number in its trace
    parent     INTEGER NOT NULL,    -- the parent's number
    kind       TEXT NOT NULL,
    name       TEXT NOT NULL,
    status     TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    ended_at   INTEGER,
    error      TEXT,
    details    TEXT -- JSON
) STRICT;

-- What people query. Its times are Unix seconds.
CREATE VIEW spans AS
SELECT
    w.id                                                         AS workflow_id,
    w.id || '00000000'                                           AS trace_id,
    w.id || printf('%08x', s.key & 0xfffffff)                    AS span_id,
    CASE WHEN s.key & 0xfffffff THEN w.id || printf('%08x', s.parent) END AS parent_id,
    s.kind                                                       AS operation,
    s.name                                                       AS node_name,
    s.status,
    s.started_at / 1e6                                           AS start_time,
    s.ended_at / 1e6                                             AS end_time,
    (s.ended_at - s.started_at) / 1e3                            AS duration_ms,
    s.error                                                      AS error_message,
    coalesce(json_extract(s.details, '$.input_tokens'), 0)       AS prompt_tokens,
    coalesce(json_extract(s.details, '$.output_tokens'), 0)      AS completion_tokens,
    coalesce(json_extract(s.details, '$.input_tokens'), 0)
        + coalesce(json_extract(s.details, '$.output_tokens'), 0) AS total_tokens,
    coalesce(json_extract(s.details, '$.cost_usd'), 0.0)         AS cost_usd,
    s.details                                                    AS metadata
FROM workflows AS w
JOIN span_rows AS s ON s.key >= w.number << 28 AND s.key < (w.number + 1) << 28;
