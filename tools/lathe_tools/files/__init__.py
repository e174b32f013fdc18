"""Reading, changing and finding files."""

from lathe_tools.files.folders import change_dir, current_dir, list_dir, make_dir
from lathe_tools.files.reading import read_file, search_files
from lathe_tools.files.writing import edit_file, write_file

__all__ = ["change_dir", "current_dir", "edit_file", "list_dir", "make_dir", "read_file", "search_files", "write_file"]
