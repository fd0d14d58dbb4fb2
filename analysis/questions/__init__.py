"""One module or package for each page of `reports/`."""
