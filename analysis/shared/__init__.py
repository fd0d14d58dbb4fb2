"""What several questions share: figures, checked claims, opponents, and the page."""
