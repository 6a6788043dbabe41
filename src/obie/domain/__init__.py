"""What is known of one domain: lexicons, rules and classifiers."""
