-- What a person allowed for one chat. The chat may be an unsaved one, so it is no foreign key.
CREATE TABLE grants (
    chat TEXT NOT NULL,
    rule TEXT NOT NULL,  -- JSON
    after_web INTEGER NOT NULL,
    PRIMARY KEY (chat, rule)
);

CREATE TABLE web_readers (chat TEXT PRIMARY KEY);

CREATE TRIGGER forget_standing AFTER DELETE ON chats BEGIN
    DELETE FROM grants WHERE chat = old.id;
    DELETE FROM web_readers WHERE chat = old.id;
END;

-- The version of each plugin or MCP tool that was last allowed.
CREATE TABLE definitions (
    tool TEXT PRIMARY KEY,
    version TEXT NOT NULL
);

-- The journal. A state is JSON: null for nothing, or [kind, content, mode]. A file's content is the
-- SHA-256 that names its copy in the journal folder.
CREATE TABLE changes (
    number INTEGER PRIMARY KEY,
    turn TEXT NOT NULL,
    chat TEXT NOT NULL,
    at REAL NOT NULL,
    path BLOB NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    unsure INTEGER NOT NULL,  -- worked out after a crash, so someone else may have made it
    outcome TEXT  -- 'undone', 'kept' by the user's choice, or NULL
);
CREATE INDEX changes_by_turn ON changes (turn);

-- A workspace as it was before a program that is running, or was when Lathe was killed.
CREATE TABLE snapshots (
    id TEXT PRIMARY KEY,
    turn TEXT NOT NULL,
    chat TEXT NOT NULL,
    at REAL NOT NULL,
    data BLOB NOT NULL  -- JSON, compressed with zlib
);
