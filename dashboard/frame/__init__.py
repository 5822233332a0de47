"""What surrounds every page: the open project and ask, the sidebar, the heading, and safe text."""
