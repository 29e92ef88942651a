description: The page results/report.html. The limits keep it small and quick, and change no table.
type: object
default: {}
additionalProperties: false
properties:
  title:
    description: The page's title.
    type: string
    default: cospex report
  samples:
    description: Unset, the page draws single samples' values and traits anonymously. True names the samples and their files. False leaves out single samples, and the list of input files.
    type: boolean
  drawn_families:
    description: The first findings of each kind in the page's table, which get a network, a GraphML file, a heat map and plots against their regulators.
    type: integer
    minimum: 1
    default: 200
  drawn_members:
    description: The most genes, and the most events, in a finding's network and heat maps.
    type: integer
    minimum: 2
    default: 40
  drawn_datasets:
    description: The most datasets in a finding's heat map and regulator plots, the heaviest first, and in its plots against a trait.
    type: integer
    minimum: 1
    default: 6
  drawn_tests:
    description: The most tests of a finding against a trait that get their figures. Each trait's best, pooled and in each dataset, come first.
    type: integer
    minimum: 0
    default: 1000
  drawn_samples:
    description: The most samples of a dataset in a heat map. More are thinned evenly.
    type: integer
    minimum: 2
    default: 60
