"""Keeping the rows unseen: their copy, their evaluation, and the record of what they have told."""
