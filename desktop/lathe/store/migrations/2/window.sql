CREATE TABLE pins (
    chat TEXT PRIMARY KEY REFERENCES chats ON DELETE CASCADE
);

-- A message that has been typed and not sent.
CREATE TABLE drafts (
    chat TEXT PRIMARY KEY,  -- empty for a new chat, which has no row yet
    prompt TEXT NOT NULL  -- JSON, as the prompt event that it would become
);
CREATE TRIGGER forget_draft AFTER DELETE ON chats BEGIN
    DELETE FROM drafts WHERE chat = old.id;
END;
