"""What is made of hits: concordances, frequencies, profiles, collocates, sketches and keywords."""
