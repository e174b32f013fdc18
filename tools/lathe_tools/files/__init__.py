"""Reading, changing, organising and finding files."""

from lathe_tools.files.folders import change_dir, current_dir, list_dir, make_dir
from lathe_tools.files.organising import copy_files, delete_files, find_files, move_files, rename_file
from lathe_tools.files.reading import read_file, search_files
from lathe_tools.files.writing import append_file, edit_file, remove_lines, write_file

__all__ = [
    "append_file",
    "change_dir",
    "copy_files",
    "current_dir",
    "delete_files",
    "edit_file",
    "find_files",
    "list_dir",
    "make_dir",
    "move_files",
    "read_file",
    "remove_lines",
    "rename_file",
    "search_files",
    "write_file",
]
