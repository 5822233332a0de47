"""From handles to evidence: what Bluesky and Mastodon show of a person without a login."""
