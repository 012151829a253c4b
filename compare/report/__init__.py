"""Reports: stored results as HTML, Markdown, CSV or LaTeX."""
