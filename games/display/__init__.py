"""Games and strategies for notebooks: as HTML, as a drawn tree and as a data frame."""
