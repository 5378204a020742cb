"""The report's sections. A module selects the rows, and the script of its name draws them."""
