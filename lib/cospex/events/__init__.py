"""What a splicing event is: the catalogue, ids, junctions, places and mirrors."""
