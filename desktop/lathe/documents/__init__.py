"""The document reader: the text of PDFs, Office files, mail, web pages and text files in any encoding."""
