"""What Lathe keeps in SQLite."""
