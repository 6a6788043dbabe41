"""Results in the forms that other Python libraries use."""
