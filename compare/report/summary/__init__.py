"""A strategy over many hands, as a picture and as the data of the explorer."""
