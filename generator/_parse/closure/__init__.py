"""From the selected declarations to every class and enum that they lead to."""
