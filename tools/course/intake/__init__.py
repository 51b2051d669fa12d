"""Open a download, and find whose work each file is and which assignment it answers."""
