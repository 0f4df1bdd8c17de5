-- Finds a workflow's audit entries by the blocks of 256 that hold any. An index
-- would cost every step a page; this changes once for each block.
CREATE TABLE audit_blocks (
    workflow_id TEXT NOT NULL,
    first_seq   INTEGER NOT NULL,
    PRIMARY KEY (workflow_id, first_seq)
) STRICT, WITHOUT ROWID;

INSERT OR IGNORE INTO audit_blocks SELECT workflow_id, seq & ~255 FROM audit;
DROP INDEX audit_by_workflow;

CREATE TRIGGER audit_notes_its_block AFTER INSERT ON audit BEGIN
    INSERT INTO audit_blocks VALUES (new.workflow_id, new.seq & ~255) ON CONFLICT DO NOTHING;
END;
