"""An ask's whole list, and other settings for it, as frames to draw. All of it starts from `Workspace.shortlist`."""
