"""One module for each kind of chart. Each draws its axes on a figure of a given width, and returns their height."""
