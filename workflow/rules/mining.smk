RESULTS = {
    name: f"results/{name}.tsv"
    for name in "families members clusters activity null_scores funnel".split()
}


rule families:
    input:
        RESULTS.values(),
