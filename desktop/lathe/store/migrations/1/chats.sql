CREATE TABLE chats (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    setup TEXT NOT NULL,  -- JSON
    created REAL NOT NULL,
    updated REAL NOT NULL,
    deleted REAL  -- set while the deletion can still be undone
);
CREATE INDEX chats_by_update ON chats (updated);

CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    at REAL NOT NULL,
    type TEXT NOT NULL,
    data TEXT NOT NULL  -- JSON, as `lathe ask --json` prints it
);
CREATE INDEX events_by_chat ON events (chat, id);
CREATE INDEX turns_by_chat ON events (chat, id) WHERE type = 'prompt';

CREATE TABLE traces (
    step TEXT PRIMARY KEY,
    chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    data BLOB NOT NULL  -- JSON, compressed with zlib
);
CREATE INDEX traces_by_chat ON traces (chat);

CREATE TABLE presets (
    name TEXT PRIMARY KEY,
    setup TEXT NOT NULL  -- JSON
);

-- One row for each prompt and each run of reply text; the row id is the event's.
CREATE VIRTUAL TABLE words USING fts5 (text, tokenize = 'trigram');
CREATE TRIGGER forget_words AFTER DELETE ON events BEGIN
    DELETE FROM words WHERE rowid = old.id;
END;
