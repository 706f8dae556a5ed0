"""Check a compiled dbt project. Start at `project.read_project`."""
