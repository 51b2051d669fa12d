"""Keep the results, and write the sheets and the feedback."""
