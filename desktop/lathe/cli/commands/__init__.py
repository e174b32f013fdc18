"""One module for each command. They import the app inside functions, so that --help is instant."""
