"""What the Volunteers and Experts pages share."""
