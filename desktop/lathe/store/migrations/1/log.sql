-- Outlives the chats that it mentions.
CREATE TABLE calls (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    chat TEXT NOT NULL,
    at REAL NOT NULL,
    tool TEXT NOT NULL,
    fingerprint TEXT,  -- of the tool's definition
    arguments TEXT NOT NULL,  -- JSON, as the model wrote them
    changed_arguments TEXT,  -- JSON, if others ran instead
    decision TEXT,
    decided_by TEXT,
    ok INTEGER,
    seconds REAL,
    result TEXT  -- JSON
);
CREATE INDEX calls_by_id ON calls (chat, id);
