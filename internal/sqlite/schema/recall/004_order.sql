-- A session's logs in their order, so that its turns come out in theirs without being sorted.
DROP INDEX sources_by_session;
CREATE INDEX sources_by_session ON sources (session, began, ended);
