"""One reader for each platform's export."""
