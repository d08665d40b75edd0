"""Documents as HTML, terminal text, JSON, Markdown and JUnit. No arithmetic on results here."""
