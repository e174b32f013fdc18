-- What has been deleted, but may still be in the search index's pages, the write-ahead log or a migration's backup.
CREATE TABLE erasures (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    chat TEXT NOT NULL,
    call_at REAL  -- the time of one call in the log, or NULL for the whole chat
);

CREATE TRIGGER forget_calls AFTER DELETE ON chats BEGIN
    DELETE FROM calls WHERE chat = old.id;
    INSERT INTO erasures (chat) VALUES (old.id);
END;

CREATE TRIGGER note_erased_call AFTER DELETE ON calls BEGIN
    INSERT INTO erasures (chat, call_at) VALUES (old.chat, old.at);
END;

CREATE INDEX calls_by_time ON calls (at, chat);
