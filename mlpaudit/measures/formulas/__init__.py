"""One function for each measure, registered under its id in spec/measures/."""
