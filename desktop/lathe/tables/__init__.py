"""Read-only SQL, through DuckDB, over CSV files, spreadsheets, Parquet, JSON lines and SQLite as people save them."""
