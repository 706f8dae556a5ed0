"""The workbench: pages in a browser, as thin doors onto the platform."""
