"""People's tables, from text files and workbooks, as grids of cells and exact numbers."""
