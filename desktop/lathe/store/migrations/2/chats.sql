-- A chat is a tree of turns. A turn's number is the id of the event that holds its prompt.
CREATE TABLE turns (
    number INTEGER PRIMARY KEY,
    chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    id TEXT NOT NULL,  -- the prompt's, which the journal uses too
    parent INTEGER  -- NULL for each version of the first turn
);
INSERT INTO turns
SELECT id, chat, json_extract(data, '$.id'), lag(id) OVER (PARTITION BY chat ORDER BY id)
FROM events WHERE type = 'prompt';

ALTER TABLE events ADD COLUMN turn INTEGER;
UPDATE events SET turn = (
    SELECT max(id) FROM events AS prompt WHERE prompt.chat = events.chat AND prompt.type = 'prompt' AND prompt.id <= events.id
);
CREATE INDEX events_by_turn ON events (turn, id);
DROP INDEX turns_by_chat;
CREATE INDEX turns_by_chat ON turns (chat);

-- The last turn of the branch that is shown.
ALTER TABLE chats ADD COLUMN head INTEGER;
UPDATE chats SET head = (SELECT max(number) FROM turns WHERE chat = chats.id);

-- Attachments and pictures, each kept once under its SHA-256, for as long as an event refers to it.
CREATE TABLE blobs (
    digest TEXT PRIMARY KEY,
    data BLOB NOT NULL
);
CREATE TABLE blob_references (
    event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    digest TEXT NOT NULL,
    PRIMARY KEY (event, digest)
);
CREATE INDEX references_by_digest ON blob_references (digest);
CREATE TRIGGER forget_blob AFTER DELETE ON blob_references
WHEN NOT EXISTS (SELECT 1 FROM blob_references WHERE digest = old.digest) BEGIN
    DELETE FROM blobs WHERE digest = old.digest;
END;
