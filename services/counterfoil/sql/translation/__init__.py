"""A script as an embedded engine must run it to give the source's results. Start at `translate.translate`."""
