"""What a person does while looking at a project: browsing it, starting it, and making rules from examples."""
