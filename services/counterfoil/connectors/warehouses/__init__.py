"""One package for each warehouse. `protocol` says what a package provides, and `registry` lists the packages."""
