"""The report page, the exports, and known families measured in new datasets."""
