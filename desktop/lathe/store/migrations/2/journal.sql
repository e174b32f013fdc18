-- A state may now go on: [kind, content, mode, size, mtime_ns, inode]. A file with no content has no copy.

-- Where the file or folder now at `path` was moved from.
ALTER TABLE changes ADD COLUMN source BLOB;
-- Where in the trash a deleted file or folder is, and its size.
ALTER TABLE changes ADD COLUMN trashed BLOB;
ALTER TABLE changes ADD COLUMN trashed_bytes INTEGER NOT NULL DEFAULT 0;
-- The operation that is making or undoing this change. If its process has died, the disk says whether it did.
ALTER TABLE changes ADD COLUMN operation TEXT;
CREATE INDEX changes_under_way ON changes (operation) WHERE operation IS NOT NULL;
CREATE INDEX changes_in_trash ON changes (trashed_bytes, outcome) WHERE trashed IS NOT NULL;

-- The size of the journal's copies, or NULL until it is first measured.
CREATE TABLE journal_size (bytes INTEGER);
INSERT INTO journal_size VALUES (NULL);
