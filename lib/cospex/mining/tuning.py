"""The search's constants. The nulls go through the same search, so these set its power, and not
its error rate. A table by number is for one layer, and for two.
"""

# Starts. An exon edge is a candidate where its hosts correlate by this many standard deviations.
HOST_Z = 1.5
# A candidate costs a pass over all datasets. For each pair, one dataset offers at most so many, and
# all together so many, or the cost would be the square of the datasets.
OFFERS_A_PAIR = 0.5
CANDIDATES_A_PAIR = 20
# A few datasets offer at least so many together, or the strongest modules' edges would be all.
LEAST_OFFERS = 2.5
# An edge's evidence is its square above this, so that many datasets without it add little.
EDGE_FLOOR = 0.5
# For one layer's second list, it is divided by this power of each end's whole evidence.
HUB_POWER = 0.4

# A module is active where its coherence is this many standard deviations above chance, and this
# share of that in its second best group. Weaker datasets would turn it towards its neighbours.
ACTIVE_Z, ACTIVE_SHARE = 2, 0.45
# A node is judged only where the datasets that have it hold more than this share of the say.
LEAST_PRESENCE = 0.5
# A node's best dataset counts for at most so many standard deviations more than its second best.
LEAD = 1.0

# Growth. Chance would give so many of one layer's members of each sign, and at most this share of
# two layers' pairs.
CHANCE_MEMBERS, CHANCE_SHARE = 0.5, 0.3
# One cohort measures a member less surely than several do, so its programmes end where chance
# would give this share of them.
COHORT_CHANCE_SHARE = 0.1
# The direction of a small set is noisy, so its size at most triples in a step.
GROWTH_RATE = 3
# Growth ends when this share of the members stays, after some steps without gain, or in any case.
SETTLED, STALLED_STEPS, STEPS = 0.95, 2, 10
# A step with less excess is no gain. Most starts lead nowhere, and so end after two steps.
LEAST_EXCESS = 2.0
# The excess that chance seldom reaches, as a multiple of the log of the pairs.
BEYOND_CHANCE = {1: 1.5, 2: 1.0}
# With a recurrence of this multiple too, a module is strong, and ends any growth that leads to it.
STRONG = 4

# Completion. Members' loadings vary less than outsiders' SD of 1, but the cut hides the weakest.
LEAST_SPREAD = 0.6
# Where this many times more nodes could join than grew, or than fit nearly as well as those, the
# module has no edge, and keeps its cut.
CROWD, PEER_FIT = 2, 0.9

# Planted modules have a direction near 1, and those with random signs about a half at most.
LEAST_DIRECTION = 0.75
# A programme is compared with a larger one's best members only, this many times as many as its own.
NESTING = 2
# A larger study has more chance edges before its weak modules' own. A unit of `patience` is one
# start for every so many pairs, up to so many of the first list, and of the second.
PAIRS_A_START, MOST_STARTS = 375, (8, 24)
