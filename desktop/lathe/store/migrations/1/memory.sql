CREATE TABLE memories (
    number INTEGER PRIMARY KEY,
    folded TEXT NOT NULL UNIQUE,  -- the key as it is compared
    key TEXT NOT NULL,
    value TEXT NOT NULL
);
