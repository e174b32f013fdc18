-- Outlives the chats that it mentions.
CREATE TABLE calls (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    chat TEXT NOT NULL,
    at REAL NOT NULL,
    tool TEXT NOT NULL,
    arguments TEXT NOT NULL,  -- JSON
    decision TEXT,
    decided_by TEXT,
    result TEXT,  -- JSON
    seconds REAL
);
CREATE INDEX calls_by_id ON calls (chat, id);
