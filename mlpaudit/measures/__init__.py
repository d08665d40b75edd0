"""The measures: their spec, their formulas, and the one place where classes are averaged."""
