"""One solver for cloth, rigid, soft, fluid and breakable matter: particles and position constraints."""
