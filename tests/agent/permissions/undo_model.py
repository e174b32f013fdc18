"""A stateful property test of the undo journal, for the suite and the soak.

Two chats, each with its own connection as two processes have, make random changes, are killed, and undo, while the
user edits too. Every content is unique, so the model need only know who wrote each one.
"""

import itertools
import os
import random
import shutil
import signal
import sys
import traceback
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from lathe.core.errors import ToolError
from lathe.store.database import Database
from lathe.store.undo.entries import Author
from lathe.store.undo.journal import Journal
from lathe.store.undo.review import review
from lathe.store.undo.rollback import undo
from lathe.store.undo.snapshots import Snapshot
from lathe.store.undo.tree import Tree

CHANGING = ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.link", "os.symlink", "os.chmod")
BUDGET = 20_000
"""Every small file fits in it, and no large one does."""


def killed_at(moment, work):
    """Does ``work`` in a child that gets SIGKILL at its nth change to the disk. Returns whether it got that far."""
    if (child := os.fork()) == 0:
        operations = itertools.count()

        def count(event, arguments):
            writes = event in CHANGING or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
            if writes and not str(arguments[0]).endswith(("operations", ".lock")) and next(operations) == moment:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            work(lambda: sys.addaudithook(count))
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0


@dataclass
class ModelTurn:
    author: Author
    start: dict
    """The folder before the turn."""
    end: dict
    wrote: set = field(default_factory=set)
    removed: set = field(default_factory=set)
    alone: bool = True
    """Nothing else changed between its steps."""
    killed: bool = False


class UndoModel:
    def __init__(self, scratch, seed):
        self.scratch, self.folder, self.random = scratch, scratch / "work", random.Random(seed)
        self.folder.mkdir()
        self.seed = seed
        self.journals = {chat: self.connect() for chat in "AB"}
        self.turns, self.current, self.counts, self.story = [], {}, Counter(), []

    def connect(self):
        return Journal(Database(self.scratch / "lathe.db"), self.scratch / "journal")

    def run(self, steps):
        try:
            for _ in range(8):
                self.edit_outside()
            chat = "A"
            for _ in range(steps):
                chat = self.random.choice("AB") if self.random.random() < 0.2 else chat
                actions = [partial(self.change, chat), partial(self.undo, chat), self.edit_outside, self.current.clear]
                self.random.choices(actions, [12, 3, 1, 2])[0]()
        except BaseException:
            print(f"seed {self.seed}", *self.story[-25:], sep="\n")
            raise
        finally:
            for journal in self.journals.values():
                journal.log.database.close()
        return self.counts

    def look(self):
        """Each path's content, or None for a folder, and its date. A killed write's temporary file is left out."""
        return {
            path: (None, 0) if path.is_dir() else (path.read_text(), path.stat().st_mtime_ns)
            for path in self.folder.rglob("*")
            if ".tmp" not in str(path.relative_to(self.folder))
        }

    def contents(self):
        return {content for content, _ in self.look().values() if content}

    def edit_outside(self):
        before = self.look()
        mutate(self.folder, random.Random(self.random.random()), self.story, large_too=True)
        self.counts["outside edits"] += before != self.look()

    def change(self, chat):
        before, seed = self.look(), self.random.random()
        if chat not in self.current:
            self.current[chat] = ModelTurn(Author(f"turn {len(self.story)}", chat), before, before)
            self.turns.append(self.current[chat])
        turn, old = self.current[chat], self.contents()
        turn.alone &= turn.end == before
        kind = self.random.choice(["write", "write", "move", "move", "copy", "delete", "programs", "programs"])
        self.story.append((turn.author.turn, kind))
        self.counts[kind] += 1
        if self.attempt(chat, partial(self.act, turn.author, kind, seed)):
            turn.killed = True
            del self.current[chat]
        turn.end, new = self.look(), self.contents()
        turn.wrote |= new - old
        turn.removed |= old - new
        if kind == "copy":
            turn.wrote |= {turn.end[path][0] for path in turn.end.keys() - before.keys()}

    def act(self, author, kind, seed, journal):
        dice = random.Random(seed)
        source, target = some_path(self.folder, dice, existing=True), some_path(self.folder, dice)
        if kind == "programs":
            snapshot = Snapshot(author, Tree(self.folder), BUDGET)
            journal.snapshots.open(snapshot, 10**6)
            for _ in range(dice.randint(1, 6)):
                mutate(self.folder, dice, self.story)
            assert not journal.snapshots.close(snapshot)
            return
        self.story.append((source, target))
        with suppress(ToolError):
            if kind == "write":
                journal.write(author, dice.choice([source, target]), some_content(dice).encode())
            elif kind == "delete":
                journal.delete(author, source)
            elif kind == "move" or len(self.look()) < 30:
                getattr(journal, kind)(author, source, target)

    def attempt(self, chat, work):
        """Returns whether it was killed. A fork must not use its parent's connections, so each is made anew."""
        if self.random.random() > 0.12:
            work(self.journals[chat])
            return False

        def doomed(arm):
            journal = self.connect()
            arm()
            work(journal)

        for journal in self.journals.values():
            journal.log.database.close()
        killed = killed_at(self.random.randrange(10), doomed)
        self.story.append(("forked", killed))
        self.counts["kills"] += killed
        self.journals = {chat: self.connect() for chat in "AB"}
        self.journals[chat].recover()
        return killed

    def undo(self, chat):
        if not self.turns:
            return
        turn = self.turns.pop(-1 if self.random.random() < 0.7 else self.random.randrange(len(self.turns)))
        self.current = {name: other for name, other in self.current.items() if other is not turn}
        name, before = turn.author.turn, self.contents()
        exact = turn.alone and turn.end == self.look()
        changes = review(self.journals[chat], name)
        newer = [change.path for change in changes if change.changed_since]
        force = exact or self.random.random() < 0.5
        self.story.append(("undo", name, exact, force, newer))
        assert not (exact and newer) or turn.killed, "it asks for no reason"

        def undo_all(journal, only=None):
            since = [it.path for it in review(journal, name) if it.changed_since]
            return undo(journal, name, since if force else (), () if force else since, only)

        if changes and self.random.random() < 0.25:
            self.story.append(only := [self.random.choice(changes).path])
            undo_all(self.journals[chat], only)
        self.attempt(chat, undo_all)
        outcome = undo_all(self.journals[chat])
        self.story.append((outcome.kept, outcome.failed))
        self.counts["undos"] += 1
        self.counts["exact undos"] += exact
        after, rescued = self.contents(), self.rescued() if force else set()
        assert not before - after - turn.wrote - rescued, "undo destroyed what the turn did not write"
        if exact:
            assert self.look() == turn.start, set(self.look().items()) ^ set(turn.start.items())
        elif not (newer or outcome.failed or outcome.kept):
            assert turn.removed - turn.wrote <= after | rescued, "undo said that it was done, but something is missing"

    def rescued(self):
        """All that undoing the ids which undo gave would bring back."""
        journal, found = self.journals["A"], set()
        for (turn,) in journal.log.database.query("SELECT DISTINCT turn FROM changes WHERE chat = ''"):
            for entry in journal.log.entries(turn):
                if entry.trashed:
                    found |= {it.read_text() for it in (entry.trashed, *entry.trashed.rglob("*")) if it.is_file()}
                elif entry.before and entry.before.content:
                    found.add(journal.copies.read(entry.before.content).decode())
        return found


def some_path(folder, dice, *, existing=False):
    paths = sorted(path for path in folder.rglob("*") if ".lathe" not in str(path.relative_to(folder)))
    if existing and paths:
        return dice.choice(paths)
    parent = dice.choice([folder, folder, *(path for path in paths if path.is_dir())])
    return parent.joinpath(*dice.choices("abcde", k=dice.choice([1, 1, 2])))


def some_content(dice):
    return f"{dice.getrandbits(64):x}".ljust(BUDGET + dice.randrange(1, 9999) if dice.random() < 0.25 else 0)


def mutate(folder, dice, story, *, large_too=False):
    """One thing that a program or a person might do. Undo does not cover a program's rewriting of a large file."""
    one, other, new = *(some_path(folder, dice, existing=True) for _ in "12"), some_path(folder, dice)
    kind = dice.choice(["create", "create", "rewrite", "rename", "rename", "replace", "swap", "remove"])
    story.append(("  ", kind, one, other, new))
    with suppress(OSError):
        if kind == "create" and not new.exists():
            new.parent.mkdir(exist_ok=True)
            new.write_text(some_content(dice))
        elif kind == "rewrite" and (large_too or one.stat().st_size < BUDGET):
            one.write_text(some_content(dice).strip())
        elif kind in ("rename", "replace"):
            one.rename(new if kind == "rename" else other)
        elif kind == "swap" and not (one.is_relative_to(other) or other.is_relative_to(one)):
            aside = one.rename(folder / f"aside{dice.getrandbits(32)}")
            other.rename(one)
            aside.rename(other)
        elif kind == "remove":
            shutil.rmtree(one) if one.is_dir() else one.unlink()
