"""The search's constants. The nulls go through the same search, so these set its power, and not
its error rate. A table by number is for one layer, and for two.
"""

# Starts. An exon edge is a candidate where its hosts correlate by this many standard deviations.
HOST_Z = 1.5
# A candidate costs a pass over all datasets. For each pair, one dataset offers at most so many, and
# all together so many, or the cost would be the square of the datasets.
OFFERS_A_PAIR = 0.5
CANDIDATES_A_PAIR = 20
# An edge's evidence is its square above this, so that many datasets without it add little.
EDGE_FLOOR = 0.5
# The best edges, this many for each pair, are ranked again with the triangles that they form.
EDGES_A_PAIR = 4

# A dataset guides a module where its coherence is this many standard deviations above chance.
# Two layers seldom pass together, so each needs less.
GUIDING_Z = {1: 3.0, 2: 2.2}
# Beside strong datasets, one with less than this share of the second best adds mostly noise.
GUIDING_SHARE = 0.15
# A node is judged only where the datasets that have it hold more than this share of the say.
LEAST_PRESENCE = 0.5

# Growth. No cut is made where chance would give more than this share of the members.
CHANCE_SHARE = {1: 0.1, 2: 0.3}
# The direction of a small set is noisy, so its size at most triples in a step.
GROWTH_RATE = 3
# Growth ends when this share of the members stays, after some steps without gain, or in any case.
SETTLED = 0.95
STALLED_STEPS = 2
STEPS = 10

# Completion. The odds that a member's partner in the other layer is none, before any data.
UNPAIRED_ODDS = 0.5
# Members' loadings vary less than outsiders', whose SD is 1, but the cut hides the weakest.
LEAST_SPREAD = 0.6
# Where this many times more nodes could join than grew, or than fit nearly as well as those, the
# module has no edge, and keeps its cut.
CROWD = 2
PEER_FIT = 0.9

# Coupling counts up to this share of recurrence. Growth can always make five pairs of two datasets
# seem coupled, and such sets would fill the null.
COUPLING_A_RECURRENCE = 0.25
# A core carries its module's scores, so it must keep this share of its members.
LEAST_CORE_SHARE = 1 / 3
# Planted modules have a direction of 0.98 to 1, and those with random signs up to 0.85.
LEAST_DIRECTION = 0.9
# Of the datasets where a core is heavy, this share may have other signs, as one of four does when
# its table is at fault. There it must be heavier than unrelated nodes are: their mean weight, and
# four standard deviations of one weight over the root of the edges.
CONTRADICTING_SHARE = 0.25
CHANCE_WEIGHT, CHANCE_MARGIN = 0.29, 0.75

# Programmes. With the broad ones taken out, others show, and hide narrow ones in their turn.
ROUNDS = 3
# One of a later round may lie within one this many times as large, and be new.
NESTED_RATIO = 4
# A large set is a little coherent anywhere, so an active dataset has this share of the second best.
ACTIVE_SHARE = 0.25
# Members go together with other signs only if their squared similarities are this far above chance,
# by this share of what they are in the active datasets.
OPPOSED_Z, OPPOSED_SHARE = 3, 0.1
# The share of a dataset's dimensions that taking out the broad programmes may use up.
MOST_TAKEN = 1 / 3

# The search. Growth is given up once this share of the members lies in a known module.
KNOWN_SHARE = 0.6
# Such a start was no chance of a false finding, and costs only this share of one. Programmes are so
# large that most starts end so, and one end in a known module is reason enough to skip a start.
ABSORBED_COST = {1: 0.5, 2: 1.0}
SPENT_ENDS = {1: 1, 2: 2}
# An excess below this multiple of the log of the pairs is far from significant, and is not scored.
FLOOR = 0.4
# The scores for recurrence and coupling, as multiples of the log of the pairs, from which a module
# is worth knowing, and those that chance hardly reaches.
KNOWN = (4, 1.0)
STRONG = (6, 1.5)
# A larger study has more chance edges before its weak modules' own. A unit of `patience` is one
# start for every so many pairs, within these bounds.
PAIRS_A_START = 375
STARTS_A_PATIENCE = (1, 8)
