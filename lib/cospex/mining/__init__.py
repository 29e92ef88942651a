"""Heavy, recurrent, coupled subgraphs of the networks, and how far they beat chance."""
