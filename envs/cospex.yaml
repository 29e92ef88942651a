name: cospex
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python =3.12
  - anndata >=0.11
  - biopython >=1.83
  - click >=8.1
  - jinja2 >=3.1
  - jsonschema >=4.18
  - matplotlib-base >=3.8
  - numba >=0.60
  - numpy >=2.0
  - openpyxl >=3.1
  - pandas >=2.2
  - pooch >=1.8
  - psutil >=5.9
  - pyarrow >=15
  - pyyaml >=6
  - requests >=2.31
  - scipy >=1.13
  - statsmodels >=0.14
  - threadpoolctl >=3.5
  - tqdm >=4.66
  - xopen >=2.0
  - pip
  # These are not on conda-forge.
  - pip:
      - clevercsv>=0.8
      - goatools>=1.4
      - lightmotif>=0.9
      - snakemake[reports]>=9.27,<10
