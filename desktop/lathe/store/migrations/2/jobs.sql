-- A saved job is a preset, and the request that is kept here under the same name.
CREATE TABLE job_requests (
    name TEXT PRIMARY KEY,
    request TEXT NOT NULL
);
CREATE TRIGGER forget_job_request AFTER DELETE ON presets BEGIN
    DELETE FROM job_requests WHERE name = old.name;
END;

CREATE TABLE batches (
    id TEXT PRIMARY KEY,  -- a digest of the spec
    spec TEXT NOT NULL,  -- JSON
    updated REAL NOT NULL
);
CREATE TABLE batch_rows (
    batch TEXT NOT NULL REFERENCES batches ON DELETE CASCADE,
    position INTEGER NOT NULL,
    data TEXT NOT NULL,  -- JSON
    PRIMARY KEY (batch, position)
);
